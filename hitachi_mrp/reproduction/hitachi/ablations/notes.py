"""What a reader must know before drawing a conclusion from an ablation."""

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import Contents
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.experiment import Experiment, fallback_note

_TOO_SMALL = ("demo", "sample", "open-mini")


def notes(experiment: Experiment, contents: Contents, seeds: int) -> list[str]:
    source = CORPORA[experiment.corpus]
    graphs = ", ".join(f"{contents.graphs['train'][name]:,} {name.upper()}" for name in FRAMEWORKS)
    too_small = (
        f"The {experiment.corpus} corpus supports no conclusion. With {contents.sentences['train']:,} "
        "training sentences, it shows little more than that each ablation runs."
    )
    stand_in = "spaCy's word vectors stand in for GloVe."
    return [
        *([fallback_note(experiment.why_demo)] if experiment.why_demo else []),
        *([too_small] if experiment.corpus in _TOO_SMALL else []),
        "The paper reports none of these ablations, so there is no published number beside them. They are "
        "scored by the exact search and with no charge for PSD frames, so a baseline can be above Table 3's.",
        f"Training graphs: {graphs}, from {source.training_data}. Unless a row says otherwise, scores are on "
        f"{source.test_data} ({contents.sentences['test']:,} sentences).",
        f"Size: {experiment.size}{', changed by a settings file' if experiment.customised else ''}.",
        *([stand_in] if experiment.recipe.features.glove == TAGGER_VECTORS else []),
        "The baseline of seed k is trial k of the SFL search, without BERT. The ablated run has the same "
        "settings and seed but for the change. EDS starts from the DM of its seed, which a change to a "
        "setting that they share reaches too.",
        _seeds(seeds, experiment.recipe.random_search),
    ]


def _seeds(count: int, random_search: bool) -> str:
    if count == 1:
        return "With one seed, the interval covers the choice of sentences, but not seed variance."
    drawn = " The seeds also differ in the hyperparameters that the search drew." if random_search else ""
    return (
        "The interval is Student's t, from the variance of a paired bootstrap over the sentences plus the "
        f"variance among the {count} seeds.{drawn}"
    )
