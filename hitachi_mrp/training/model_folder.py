"""A model folder, which holds all that parsing needs but the tagger, and can be moved or shared.

model.json                 the version of this layout
features/bert-<digest>/    the pretrained files, once for all frameworks; likewise elmo and glove
dm/selection.json          how the members were chosen
dm/01/                     a checkpoint for each member of the ensemble
"""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import link_or_copy, read_json, replacing, write_json
from hitachi_mrp.frameworks.registry import REGISTRY
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.checkpoint import NETWORK_FORMAT, check_features, read_description
from hitachi_mrp.training.confinement import check_confined

FORMAT = 1
MANIFEST = "model.json"
FEATURES = "features"
_BUNDLE = re.compile(r"(glove|elmo|bert)-[0-9a-f]{16}")


def save_model(
    folder: Path,
    framework: str,
    checkpoints: Sequence[Path],
    pretrained: Pretrained,
    notes: dict[str, Any],
    decoding: Mapping[str, Any] | None = None,
) -> None:
    """Atomically write `folder/<framework>/`. Other jobs may be saving other frameworks to the folder.

    `decoding` has the settings in which the model is to differ from the checkpoints.
    """
    descriptions = [read_description(checkpoint) for checkpoint in checkpoints]
    for checkpoint, description in zip(checkpoints, descriptions, strict=True):
        check_features(checkpoint, description, pretrained)
        if framework not in description.codecs:
            raise UserError(f"{checkpoint} was not trained on {framework}")
    bundles = _bundle_names(pretrained.fingerprints)
    paths = {name: f"../../{FEATURES}/{bundle}" for name, bundle in bundles.items()}
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if (folder / MANIFEST).exists():
            _check_format(folder)
        write_json(folder / MANIFEST, {"format": FORMAT})
        for name, bundle in bundles.items():
            if not (folder / FEATURES / bundle).is_dir():
                _bundle(pretrained.files(name), folder / FEATURES / bundle)
        with replacing(folder / framework) as draft:
            for rank, (checkpoint, description) in enumerate(zip(checkpoints, descriptions, strict=True), 1):
                member = draft / f"{rank:02}"
                member.mkdir(parents=True)
                shutil.copyfile(checkpoint / "weights.h5", member / "weights.h5")
                settings = description.settings.model_validate(
                    dict(description.settings) | dict(decoding or {})
                )
                sources = FeatureSources(**paths, precision=description.features.precision)
                portable = description.model_copy(
                    update={"format": NETWORK_FORMAT, "features": sources, "settings": settings}
                )
                (member / "network.json").write_text(portable.model_dump_json(), encoding="utf-8")
            write_json(draft / "selection.json", notes)
        _drop_unused_bundles(folder)


def check_model(folder: Path, frameworks: Sequence[str]) -> None:
    """Refuse what this release cannot read, and what would make it read outside the folder."""
    if not folder.is_dir():
        raise UserError(f"there is no model folder {folder}")
    if not (folder / MANIFEST).exists():
        inner = sorted(path.parent for path in folder.glob(f"*/{MANIFEST}"))
        hint = f" Try {inner[0]}." if inner else ""
        raise UserError(f"{folder} is not a model folder: it has no {MANIFEST}.{hint}")
    check_confined(folder, [MANIFEST])
    _check_format(folder)
    check_confined(folder, frameworks)


def held_frameworks(folder: Path) -> list[str]:
    return [name for name in REGISTRY if members(folder, name)]


def members(folder: Path, framework: str) -> list[Path]:
    return sorted(path.parent for path in (folder / framework).glob("*/network.json"))


def bundled_features(folder: Path, member: Path) -> FeatureSources:
    """Found by their fingerprints. A path that a model's file states is never followed."""
    sources, description = {}, read_description(member)
    for name, bundle in _bundle_names(description.fingerprints).items():
        if not _BUNDLE.fullmatch(bundle) or name not in description.features.by_name:
            raise UserError(f"{member / 'network.json'} has a damaged fingerprint")
        if not (folder / FEATURES / bundle).is_dir():
            raise UserError(f"{folder} is incomplete: it has no {FEATURES}/{bundle}")
        check_confined(folder, [f"{FEATURES}/{bundle}"])
        sources[name] = str((folder / FEATURES / bundle).absolute())
    return FeatureSources(**sources, precision=description.features.precision)


def _check_format(folder: Path) -> None:
    manifest = read_json(folder / MANIFEST)
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise UserError(
            f"{folder} is a model of format {version}, and this release reads format {FORMAT}. "
            "Upgrade hitachi-mrp."
        )
    if version != FORMAT:
        raise UserError(f"{folder / MANIFEST} does not state a known format")


def _bundle_names(fingerprints: Mapping[str, str]) -> dict[str, str]:
    return {name: f"{name}-{fingerprint[:16]}" for name, fingerprint in fingerprints.items()}


def _bundle(files: Mapping[str, Path | str], target: Path) -> None:
    with replacing(target) as draft:
        draft.mkdir()
        for name, source in files.items():
            if isinstance(source, str):
                (draft / name).write_text(source, encoding="utf-8")
            else:
                link_or_copy(source, draft / name)


def _drop_unused_bundles(folder: Path) -> None:
    """Those of models that have been replaced."""
    used: set[str] = set()
    for name in REGISTRY:
        for member in members(folder, name):
            try:
                used.update(_bundle_names(read_description(member).fingerprints).values())
            except UserError:
                return  # no telling what it needs
    for bundle in (folder / FEATURES).glob("*"):
        if _BUNDLE.fullmatch(bundle.name) and bundle.name not in used:
            shutil.rmtree(bundle)
