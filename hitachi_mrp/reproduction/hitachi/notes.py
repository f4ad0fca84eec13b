"""The notes under the tables: what a reader must know before comparing a score with the paper's."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.tasks import MultiTaskSettings
from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.catalogue import CORPORA, Supplied
from hitachi_mrp.corpora.store import Contents, own_test
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.files import read_json
from hitachi_mrp.frameworks.sdp.settings import SdpSettings
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.improved.settings import ImprovedSdpSettings
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.comparability import describe_bert
from hitachi_mrp.reproduction.hitachi.experiment import Experiment, fallback_note
from hitachi_mrp.reproduction.hitachi.plan import cells_among
from hitachi_mrp.reproduction.hitachi.references import has_held_out_ceilings
from hitachi_mrp.reproduction.hitachi.results import Table3
from hitachi_mrp.reproduction.hitachi.scoring import (
    CHARGED_FRAMES,
    EXACT_UCCA,
    OFFICIAL_UCCA,
    PUBLISHED_ON_LPPS,
)
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.hitachi.variants import IMPROVED, VARIANTS
from hitachi_mrp.reproduction.report.table import format_score
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.reproduction.workflow.provenance import Provenance, cost_note
from hitachi_mrp.scoring.metrics import TITLES, own_metric
from hitachi_mrp.scoring.mrp import MrpScore
from hitachi_mrp.training.stopping import JOINT

_TASK_EVALUATION_SET = "1,410 from WSJ section 21, 1,849 from the Brown corpus and LPPS's 100"


def notes_of_run(
    experiment: Experiment,
    contents: Contents,
    jobs: Sequence[Job],
    folder: Path,
    provenance: Provenance,
    scores: Mapping[str, Mapping[str, MrpScore]],
) -> list[str]:
    """Table 3's notes. `folder` has the learning curves of the `jobs`, and `scores` are on the test set."""
    lower_bounds = [
        f"{variant}: the scorer met its limit on {inexact} graphs, and gives a lower bound."
        for variant, row in scores.items()
        if (inexact := sum(len(score.inexact) for name, score in row.items() if name != "ucca"))
    ]
    of_experiment = notes(experiment, contents, cells_among(jobs))
    return [*of_experiment, *convergence_notes(jobs, folder), cost_note(provenance), *lower_bounds]


def notes(experiment: Experiment, contents: Contents, rows: Collection[str]) -> list[str]:
    source = CORPORA[experiment.corpus]
    return [
        *([fallback_note(experiment.why_demo)] if experiment.why_demo else []),
        *_data(experiment, contents),
        *(_improvements(experiment) if IMPROVED in rows else []),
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
            *_release_notes(contents, experiment.supplied),
        ]
    return [
        f"Our scores are on {test}.",
        f"{data} Tokens, lemmas, tags and entities are {source.companion_data}, not from UDPipe and the "
        "Illinois tagger.",
        *_corpus_notes(contents),
    ]


def _corpus_notes(contents: Contents) -> list[str]:
    sources = contents.report.get("sources", {})
    removed = "Removed, so that the test, validation and training data have no sentence in common"
    tallies = {removed: _tally(sources, "removed"), "Skipped as unusable": _tally(sources, "skipped")}
    return [
        *(f"{title}: {tally}. corpus.json has the reasons." for title, tally in tallies.items() if tally),
        *_agreement(contents),
    ]


def _tally(sources: Mapping[str, Any], key: str) -> str:
    counts = {name: Counter(source.get(key, {})).total() for name, source in sources.items()}
    return ", ".join(f"{count:,} from {name}" for name, count in counts.items() if count)


def _agreement(contents: Contents) -> list[str]:
    if not (agreement := contents.report.get("agreement")):
        return []
    scores = "; ".join(
        f"{name.upper()} "
        + ", ".join(f"{TITLES[m]} {format_score(each[m])}" for m in (own_metric(name), "mrp"))
        for name, each in agreement.items()
    )
    return [
        f"F1 of the converted graphs against gold, on the sample's {agreement['eds']['n']} sentences: "
        f"{scores}. The rules were written with those in view, so they agree less elsewhere."
    ]


def _release_notes(contents: Contents, supplied: Supplied) -> list[str]:
    parts = [contents.graphs[part] for part in ("train", "stopping", "tuning")]
    sizes = ", ".join(f"{sum(part[name] for part in parts):,} {name.upper()}" for name in FRAMEWORKS)
    notes = [
        f"Graphs read from the release's training folder: {sizes}.",
        "submissions/ has a file for input.mrp from each row that has all five frameworks. The paper "
        "submitted SFL (ensemble).",
        "PSD frames and their required arguments are from CzEngVallex, and their frequencies from the "
        "training graphs."
        if supplied.czengvallex
        else "CzEngVallex was not supplied, so PSD frames are collected from the training graphs.",
    ]
    if supplied.held_out:
        notes.append("The settings change the sizes of Appendix A's validation sets.")
    if contents.sentences["test"] and (unscored := sum(contents.graphs["unscored"].values())):
        notes.append(f"{unscored:,} of the graphs that input.mrp asks for have no gold graph, and no score.")
    for part, flaws in contents.report["flaws"].items():
        if flaws:
            notes.append(f"In the {part} data, {'; '.join(f'{flaw}: {n:,}' for flaw, n in flaws.items())}.")
    if seen := contents.report["seen_in_evaluation"]:
        notes.append(
            f"Training or validation sentences with the words of an evaluation sentence: {seen:,}. They are "
            "kept, as the paper mentions no removal."
        )
    return notes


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

    if experiment.size == "paper":
        own = ", changed by a settings file" if experiment.customised else ""
        return f"Size: the paper's, with the values of its Tables 4 and 5{own}."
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
    assert isinstance(sdp, ImprovedSdpSettings) and isinstance(multitask, MultiTaskSettings)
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
    bert = (
        "BERT is off" if experiment.why_no_bert else f"the BERT rows use {describe_bert(features.bert or '')}"
    )
    return f"Features: {glove}; {elmo}; {bert}. The paper used GloVe 840B, the original ELMo and BERT-large."


def _ceiling(contents: Contents) -> str:
    if has_held_out_ceilings(contents):
        return (
            "on the tuning set, with lexicons and regressions fitted to the training sentences. It is "
            "scored as validation is, so PSD's is not charged for frames, and is of any derived graphs too."
        )
    return (
        "on the training and validation sentences. The rules were written with those in view, so it is "
        "lower on new text."
    )


def convergence_notes(jobs: Sequence[Job], folder: Path) -> list[str]:
    """A note on how many trainings were still improving when they ended. All `jobs` have finished."""
    logs = [
        read_json(folder / places.curve(step.name))
        for step in (job.step for job in jobs)
        # Annealing keeps the last epoch whatever validation says.
        if isinstance(step, Train) and step.variant in VARIANTS and not step.settings.annealing
    ]
    if not logs:
        return []
    unfinished = sum(
        any(best["epoch"] == log["curve"][-1]["epoch"] for name, best in log["best"].items() if name != JOINT)
        for log in logs
    )
    meaning = ", so their validation was still improving when they ended" if unfinished else ""
    return [
        f"In {unfinished} of the {len(logs)} trainings of the paper's variants, the epoch kept for one or "
        f"more frameworks was the last one{meaning}. curves/ has each learning curve."
    ]


def caveats(experiment: Experiment, contents: Contents) -> dict[str, str]:
    """The caveat of each framework that needs one beside its column."""
    if not CORPORA[experiment.corpus].derives_psd:
        return {}
    sources = contents.report["sources"]
    converted = "Apart from the sample and LPPS, which are the organisers', the {} graphs are {} by rule."
    wiki = "UCCA Wiki, its test split included, is converted by rule to the later guidelines of the task."
    return {
        "dm": converted.format("DM", "derived from Redwoods' EDS")
        + " Their tags and many labels are our own tagger's, which flatters MRP F1 on them.",
        "psd": f"PSD trains and validates on graphs that are derived from DM by rule, but for the sample's "
        f"{sum(sources['sample'][part] for part in ('train', 'stopping', 'tuning'))}. It is tested on gold.",
        "eds": converted.format("EDS", "converted from a later grammar's"),
        **({"ucca": wiki} if "ucca-wiki" in sources else {}),
        "amr": f"Of AMR's {contents.graphs['train']['amr']:,} training graphs, "
        f"{sources['amr-silver']['train']:,} are silver: a parser's output. None is of the Little Prince, "
        "whose first chapters validate.",
    }


def evaluation_notes(contents: Contents) -> list[str]:
    """The notes on how the rebuilt evaluation set differs from the real one."""
    if not contents.evaluation_set:
        return []
    sizes = " and ".join(f"{contents.sentences[own_test(n)]:,} of {n}" for n in contents.evaluation_set)
    return [
        f"The rebuilt set has Redwoods' sentences: {sizes}. The real one has {_TASK_EVALUATION_SET}: the "
        "task kept only the sentences that had a graph in every framework.",
        "Its graphs are converted by rule from a later grammar's, as the training graphs are, so the parser "
        "is not charged for what the conversion gets wrong in both. No difference to the paper is given.",
        *_agreement(contents),
        "DM's MRP F1 is left out, as the converted graphs have their tags from the parser's own tagger.",
    ]


def ensemble_note(table: Table3) -> str:
    """Tables 1 and 2 say in one note what the notes of Table 3 say at length."""
    source = CORPORA[table.corpus]
    scored = f"scored on {source.test_data}" if table.rows else "not scored, as no gold graphs were found"
    return (
        f"Ours is SFL (ensemble), the variant that the paper submitted. It is trained on "
        f"{table.training_data}, and {scored}. The notes of Table 3 list the differences from the paper."
    )


def lpps_caveats(table: Table3) -> list[str]:
    """The caveats of scores on LPPS. Those of the other frameworks are about their own test splits."""
    of_data = [table.caveats[name] for name in ("psd", "amr") if name in table.caveats]
    return [CHARGED_FRAMES, *of_data] if table.published_on_lpps else []


def ucca_note(table: Table3) -> str:
    return OFFICIAL_UCCA if table.search == "official" else EXACT_UCCA


def rank_note(table: Table3) -> str:
    if reason := table.comparability.why_no_ranks:
        return f"Our scores have no rank, as {reason}."
    return "Our rank follows the slash. It is among the other teams of Table 1, in place of Hitachi."
