"""What to run: the corpora and settings that were asked for, given what this machine can get."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.corpora.downloads import Ingredients
from hitachi_mrp.corpora.semeval import SOURCES, conversion
from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.files import read_resource
from hitachi_mrp.gcn_sem.settings import SIZES, GcnSemSettings
from hitachi_mrp.reproduction.gcn_sem.places import GCN_SEM, HITACHI, NO_GCN

SEMEVAL, DEMO = "semeval", "demo"
QUICK_SENTENCES = 400  # of each part


@dataclass(frozen=True)
class Study:
    corpus: str
    size: str
    settings: GcnSemSettings
    why_demo: str | None = None  # set when `demo` stands in for the default corpus

    @classmethod
    def prepare(cls, corpus: str | None, size: str, overlay: Path | None, download: bool = True) -> Self:
        """Resolve the settings and fetch the inputs. A corpus asked for by name is never replaced."""
        name = corpus or SEMEVAL
        study = cls(name, size, GcnSemSettings.resolve(preset(name, size), overlay))
        try:
            for ingredients in study._ingredients if download else ():
                ingredients.obtain()
        except UnavailableError as error:
            if corpus:
                raise
            return cls(DEMO, size, GcnSemSettings.resolve(preset(DEMO, size), overlay), str(error))
        return study

    @property
    def sources(self) -> list[str]:
        """Each trains a model. The first is the one for section 5 and the comparisons."""
        return [DEMO] if self.corpus == DEMO else ["english", "german"]

    def systems(self, source: str) -> tuple[str, ...]:
        return (GCN_SEM, NO_GCN, HITACHI) if source == self.sources[0] else (GCN_SEM,)

    @property
    def has_makers_files(self) -> bool:
        """Whether there is CoNLL-U of the corpus's makers to compare ours with."""
        return self.corpus == SEMEVAL

    @property
    def limit(self) -> int | None:
        return sentence_limit(self.corpus, self.size)

    @property
    def seed(self) -> int:
        return self.settings.seed

    @property
    def hitachi(self) -> Settings:
        return hitachi_settings(preset(self.corpus, self.size))

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of the files that the corpora are built from."""
        return {name: digest for each in self._ingredients for name, digest in each.digests().items()}

    @property
    def _ingredients(self) -> list[Ingredients]:
        makers = [conversion.INGREDIENTS] if self.has_makers_files else []
        return [*(SOURCES[name] for name in self.sources), *makers]


def hitachi_settings(size: str) -> Settings:
    """Of the Hitachi UCCA parser that GCN-Sem is compared with."""
    sizes = SIZES[1 : SIZES.index(size) + 1]
    changes = [
        Overlay.model_validate({"ucca": read_resource("gcn_sem/hitachi.yaml")[size]}) for size in sizes
    ]
    return Recipe.resolve([*presets("small", "open"), *changes] if changes else []).untuned("ucca")


def sentence_limit(corpus: str, size: str) -> int | None:
    return QUICK_SENTENCES if preset(corpus, size) == "quick" else None


def preset(corpus: str, size: str) -> str:
    return DEMO if corpus == DEMO and size != "paper" else size
