"""A GCN-Sem model folder, which holds all that parsing needs but spaCy's model, and can be moved or shared.

gcn-sem.json    the version of this layout, the language, the settings and the tag sets
card.json       where the model came from, and the digest of each file
weights.h5      the tagger
elmo/           its ELMo, in the original format
"""

import shutil
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import read_text, write_json
from hitachi_mrp.gcn_sem.network import Tagger, Tagsets
from hitachi_mrp.gcn_sem.settings import TaggerSettings
from hitachi_mrp.nn.device import Device
from hitachi_mrp.nn.weight_files import weights_in, write_weights
from hitachi_mrp.parsing.safe_loading import CARD, Card, check_card, check_confined, digests_in
from hitachi_mrp.settings import Strict

DESCRIPTION, WEIGHTS, ELMO = "gcn-sem.json", "weights.h5", "elmo"
FILES = DESCRIPTION, WEIGHTS, ELMO, CARD


class Description(Strict):
    format: Literal[1, 2] = 2  # format 1 has no card
    language: str
    settings: TaggerSettings
    tagsets: Tagsets
    elmo: str  # the fingerprint of the ELMo that it was trained with


def save_tagger(
    tagger: Tagger, language: str, folder: Path, training_data: dict[str, str], validation: dict[str, Any]
) -> None:
    """Write into an empty folder, which the caller publishes. The last two arguments go on its `Card`."""
    elmo = tagger.vectors.elmo
    description = Description(
        language=language, settings=tagger.settings, tagsets=tagger.tagsets, elmo=elmo.fingerprint
    )
    write_json(folder / DESCRIPTION, description.model_dump(mode="json"))
    write_weights(folder / WEIGHTS, tagger.arrays)
    (folder / ELMO).mkdir()
    for name, path in elmo.files().items():
        shutil.copyfile(path, folder / ELMO / name)
    Card(training_data=training_data, validation=validation, files=digests_in(folder)).write(folder / CARD)


def read_description(folder: Path) -> Description:
    check_confined(folder, [DESCRIPTION])
    try:
        return Description.model_validate_json(read_text(folder / DESCRIPTION))
    except ValidationError as error:
        problem = first_problem(error)
        raise UserError(
            f"{folder / DESCRIPTION} is not a model that this release can read ({problem})"
        ) from None


def load_tagger(folder: Path, device: Device) -> tuple[Tagger, str]:
    """Check the folder, and return its network and its language."""
    description = read_description(folder)
    if description.format > 1 or (folder / CARD).exists():
        check_card(folder, CARD)
    check_confined(folder, FILES)
    elmo = Elmo(folder / ELMO, device)
    if elmo.fingerprint != description.elmo:
        raise UserError(f"{folder} was trained with other ELMo weights than {folder / ELMO}")
    tagger = Tagger(description.settings, description.tagsets, elmo)
    with weights_in(folder / WEIGHTS) as read:
        for name, array in tagger.arrays.items():
            array[...] = read(name, array.shape)
    return tagger.to_device(device), description.language
