"""Section 4.2: training the tagger, and choosing its epoch on the development data."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic_core import to_jsonable_python

from hitachi_mrp.code_digests import code_of_module
from hitachi_mrp.corpora.corpus import Corpus, training_terms
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.errors import UserError
from hitachi_mrp.gcn_sem.features import entity_types
from hitachi_mrp.gcn_sem.model_folder import FILES, save_tagger
from hitachi_mrp.gcn_sem.network import Tagged, Tagger, Tagsets
from hitachi_mrp.gcn_sem.parser import GcnSemParser
from hitachi_mrp.gcn_sem.settings import TaggerSettings
from hitachi_mrp.gcn_sem.updater import TokenUpdater, training_and_dev
from hitachi_mrp.graphs.bilexical import to_dependencies
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.text.spacy_models import TAGGERS
from hitachi_mrp.training.loop import Report, TrainingTask, training_run

CRITERION = "attachment"  # the share of development tokens that get both head and label right
_SAMPLE = 500  # training sentences, at most, on which ELMo's mean and spread are measured


def train_tagger(
    settings: TaggerSettings,
    seed: int,
    corpus: Corpus,
    elmo_folder: Path,
    folder: Path,
    report: Report = lambda _: None,
    *,
    gpu: int | None = None,
    state: Path | None = None,
) -> None:
    """Write a model folder and its `training.json`. `training_run` explains the last arguments.

    The model's language comes from `corpus.report`, and is English if that names no other.
    """
    train, dev = map(_tagged, training_and_dev(corpus))
    sentences, language = [each.sentence for each in train], _language(corpus)
    if settings.gcn and all(token.head is None for sentence in sentences for token in sentence.tokens):
        raise UserError("the GCN needs syntactic trees, and the training sentences have none")
    labels = sorted({dependency.label for each in train for dependency in each.dependencies})
    tagsets = Tagsets(entity_types=entity_types(sentences), labels=labels)

    def prepare() -> TrainingTask:
        np.random.seed(seed)
        tagger = Tagger(settings, tagsets, elmo).to_device(run.device)
        tagger.vectors.cache([each.sentence for each in (*train, *dev)])
        tagger.standardise(sentences[:: 1 + len(sentences) // _SAMPLE])

        def validate() -> dict[str, float]:
            return {CRITERION: _attachment(GcnSemParser(tagger, language), dev)}

        def save(_: str, draft: Path) -> None:
            save_tagger(
                tagger, language, draft, training_terms(corpus.report), {"early_stopping": validate()}
            )

        return TrainingTask(
            TokenUpdater(tagger, tagger.loss, train, settings, seed, run.ranks),
            validate,
            save,
            facts={"sentences": len(train), "parameters": int(tagger.count_params())},
            min_updates=settings.min_updates,
        )

    with training_run(folder, FILES, [elmo_folder], gpu, state) as run:
        elmo = Elmo(elmo_folder, run.device)
        inputs = to_jsonable_python(
            [code_of_module(__name__, ()), settings, seed, language, elmo.fingerprint, train, dev]
        )
        run.train(inputs, prepare, report)


def _language(corpus: Corpus) -> str:
    """The language of the spaCy model that tagged the corpus's first source, the one for training."""
    source: dict[str, str] = next(iter(corpus.report.get("sources", {}).values()), {})
    return next((language for language, name in TAGGERS.items() if name in source.get("tagger", "")), "en")


def _tagged(examples: Sequence[Example]) -> list[Tagged]:
    return [
        Tagged(
            each.sentence,
            to_dependencies(each.graphs["ucca"], [token.span for token in each.sentence.tokens]),
        )
        for each in examples
    ]


def _attachment(parser: GcnSemParser, gold: Sequence[Tagged]) -> float:
    trees = parser.dependencies([each.sentence for each in gold])
    right = [
        wanted == found
        for each, tree in zip(gold, trees, strict=True)
        for wanted, found in zip(each.dependencies, tree, strict=True)
    ]
    return sum(right) / len(right)
