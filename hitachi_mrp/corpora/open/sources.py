"""What `open` downloads, by the names in `resources/sources.yaml`."""

from hitachi_mrp.graphs.graph import FRAMEWORKS

SAMPLE_DOWNLOADS = (
    *(f"sample-{name}" for name in FRAMEWORKS),
    *(f"semi-{name}" for name in ("erg", "abstract", "surface", "hierarchy")),
    "lpps",
)
REDWOODS_TRAIN = (
    *("csli", "ecos", "hike", "ps", "rtc000", "rtc001"),
    *("sh-spec", "tg", "vm6", "vm13", "ws201", "ws202"),
)
REDWOODS_DEVELOPMENT = ("ecpa", "ws212")
REDWOODS_TEST = ("rondane",)
REDWOODS_CHECK = "wsj00"  # it has the sample's sentences, and is never trained on


def redwoods_files(profile: str) -> list[str]:
    return [f"redwoods-{profile}-{relation}" for relation in ("relations", "item", "parse", "result")]


_PROFILES = (*REDWOODS_TRAIN, *REDWOODS_DEVELOPMENT, *REDWOODS_TEST, REDWOODS_CHECK)
DOWNLOADS = (
    *SAMPLE_DOWNLOADS,
    "dm-config",
    *(name for profile in _PROFILES for name in redwoods_files(profile)),
    *("ucca-wiki", "ucca-ewt", "ucca-ewt-train", "ucca-ewt-dev", "ucca-ewt-test", "ud-ewt-reviews"),
    *("amr-little-prince", "amr-wiser", "amr-qald-train", "amr-qald-test"),
)
