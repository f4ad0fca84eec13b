"""What a corpus is built from."""

from dataclasses import dataclass

from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.digests import file_digest
from hitachi_mrp.files import RESOURCES
from hitachi_mrp.text.spacy_models import tagger_folder


@dataclass(frozen=True, kw_only=True)
class Ingredients:
    downloads: tuple[str, ...] = ()
    resources: str | None = None  # a glob
    taggers: tuple[str, ...] = ()  # by language

    @property
    def needs_tagger(self) -> bool:
        return bool(self.taggers)

    def obtain(self) -> None:
        """Fetch all that the build needs, or raise `UnavailableError`."""
        for name in self.downloads:
            fetch(source(name))
        for language in self.taggers:
            tagger_folder(language)

    def digests(self) -> dict[str, str]:
        """The SHA-256 of each file that it is built from."""
        shipped = sorted(RESOURCES.glob(self.resources)) if self.resources else []
        return {
            **{source(name).address: source(name).sha256 for name in self.downloads},
            **{path.relative_to(RESOURCES).as_posix(): file_digest(path) for path in shipped},
        }
