"""Downloads, corpora and their splits. `catalogue` describes and builds the corpora that are named here."""

from typing import Literal, get_args

# The command line reads these as it starts, so this module imports nothing slow.
PublicCorpus = Literal["demo", "sample", "open-mini", "open-ablations", "open"]
CorpusName = Literal[PublicCorpus, "mrp2019"]
DEMO, SAMPLE, DEFAULT, FOR_ABLATIONS, OPEN, MRP2019 = get_args(CorpusName)
