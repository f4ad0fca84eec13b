"""What a reader must know before comparing a table with the paper's."""

import json
from pathlib import Path

from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import Contents
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.reproduction.corpus_notes import corpus_notes, release_notes
from hitachi_mrp.reproduction.hitachi.experiment import Experiment, fallback_note
from hitachi_mrp.reproduction.hitachi.references import has_held_out_ceilings
from hitachi_mrp.reproduction.official_scoring import CHARGED_FRAMES
from hitachi_mrp.settings import MultiTaskSettings, SdpSettings
from hitachi_mrp.training.recipe import Recipe

PUBLISHED_ON_LPPS = (
    "The published row is the paper's ensemble on our test set (its Table 2), trained on the licensed data."
)


def notes(experiment: Experiment, contents: Contents) -> list[str]:
    source = CORPORA[experiment.corpus]
    return [
        *([fallback_note(experiment.why_demo)] if experiment.why_demo else []),
        *_data(experiment, contents),
        *_improvements(experiment),
        _size(experiment),
        *_repeats(experiment.recipe),
        _features(experiment),
        "The baseline does no parsing: a token is a node if its tag usually is, and there are no edges. "
        f"The ceiling is the round trip from gold graph to training targets and back, {_ceiling(contents)}",
        *([PUBLISHED_ON_LPPS, CHARGED_FRAMES] if source.tests_on_lpps else []),
    ]


def _data(experiment: Experiment, contents: Contents) -> list[str]:
    source, sizes = CORPORA[experiment.corpus], contents.sentences
    test = f"{source.test_data} ({sizes['test']:,} sentences)"
    data = (
        f"Data: {sizes['train']:,} training and {sizes['stopping']:,} + {sizes['tuning']:,} validation "
        f"sentences of {source.training_data}. The paper had 35,656 licensed graphs each for DM, PSD "
        "and EDS, 6,572 for UCCA and 56,240 for AMR."
    )
    if experiment.corpus == MRP2019:
        unscored = "There are no test scores, as no gold evaluation graphs were found in `evaluation`."
        scored = f"Our scores are on {test}. The published ones under each row are on 6,288 sentences."
        return [
            scored if sizes["test"] else unscored,
            f"{data} Tokens, lemmas and tags are {source.companion_data}. Entities are from spaCy, not from "
            "the Illinois tagger.",
            *release_notes(contents, experiment.supplied),
        ]
    return [
        f"Our scores are on {test}.",
        f"{data} Tokens, lemmas, tags and entities are {source.companion_data}, not from UDPipe and the "
        "Illinois tagger.",
        *corpus_notes(contents),
    ]


def _ceiling(contents: Contents) -> str:
    if has_held_out_ceilings(contents):
        return (
            "on validation set (ii), with lexicons and regressions fitted to the training sentences. It is "
            "scored as validation is, so PSD's is not charged for frames, and is of any derived graphs too."
        )
    return (
        "on the training and validation sentences. The rules were written with those in view, so it is "
        "lower on new text."
    )


def _improvements(experiment: Experiment) -> list[str]:
    if experiment.recipe.improved is None:
        return []
    columns: dict[str, list[str]] = {}  # by their changes
    for name, settings in experiment.recipe.improved.items():
        if listed := ", ".join(f"{key} = {json.dumps(value)}" for key, value in settings.items()):
            columns.setdefault(listed, []).append(name.upper())
    changes = [f"{' and '.join(names)} {listed}" for listed, names in columns.items()]
    return [
        "Improved is not in the paper. It is BERT+SFL (NT) with these changes, and its EDS starts from its "
        f"own DM: {'; '.join(changes) or 'none'}."
    ]


def _size(experiment: Experiment) -> str:
    def facts(recipe: Recipe) -> tuple[str, ...]:
        dm = recipe.untuned("sdp", "dm")
        assert isinstance(dm, SdpSettings)
        trials = "/".join(str(count) for count in recipe.trials.values())
        lstm = f"{dm.encoder_layers} x {dm.encoder_size}"
        schedule = dm.epochs, dm.batch_size, dm.learning_rate, dm.min_updates
        return tuple(map(str, (lstm, dm.biaffine_dropout, *schedule, dm.min_count, trials)))

    if experiment.size == "paper" and not experiment.customised:
        return "Size: the paper's, with the values of its Tables 4 and 5."
    names = (
        "biLSTM",
        "biaffine dropout",
        "epochs",
        "batch size",
        "learning rate",
        "updates before a model can be kept",
        "word count cutoff",
        "SDP/UCCA/AMR search trials",
    )
    pairs = zip(names, facts(experiment.recipe), facts(Recipe.resolve()), strict=True)
    values = ", ".join(f"{name} {ours} ({theirs})" for name, ours, theirs in pairs if ours != theirs)
    differences = f"For DM, with the paper's in brackets: {values}. " if values else ""
    return (
        f"Size: {experiment.size}{', changed by a settings file' if experiment.customised else ''}. "
        f"{differences}provenance.json has every setting."
    )


def _repeats(recipe: Recipe) -> list[str]:
    sdp, multitask = recipe.untuned("sdp", "psd"), recipe.untuned("multitask")
    assert isinstance(sdp, SdpSettings) and isinstance(multitask, MultiTaskSettings)
    repeats = {
        "each PSD sentence {} times in training DM with PSD": sdp.psd_repeats,
        "each PSD sentence {} times in multi-task training": multitask.psd_repeats,
        "each AMR sentence {} times in multi-task training": multitask.amr_repeats,
    }
    listed = "; ".join(phrase.format(count) for phrase, count in repeats.items() if count > 1)
    return (
        [f"Unlike the paper, its variants here repeat scarce data. An epoch has {listed}."] if listed else []
    )


def _features(experiment: Experiment) -> str:
    features = experiment.recipe.features
    if features.glove == TAGGER_VECTORS:
        glove = "spaCy's word vectors stand in for GloVe"
    else:
        glove = f"GloVe is read from {Path(features.glove).name}" if features.glove else "GloVe is off"
    elmo = (
        f"ELMo is read from {Path(features.elmo).name}"
        if features.elmo
        else "ELMo is off (no weights were given)"
    )
    bert = "BERT is off" if experiment.why_no_bert else f"the BERT rows use {_bert(features.bert or '')}"
    return f"Features: {glove}; {elmo}; {bert}. The paper used GloVe 840B, the original ELMo and BERT-large."


def _bert(source: str) -> str:
    """Only a name on the hub can be cut. A folder's path is absolute by now."""
    name, _, layers = Path(source).name.partition(":")
    if Path(source).is_absolute() or not layers.isdecimal():
        return Path(source).name
    return f"only the first {'layer' if int(layers) == 1 else f'{int(layers)} layers'} of {name}"
