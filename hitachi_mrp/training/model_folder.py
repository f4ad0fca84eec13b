"""A model folder, which holds all that parsing needs but the tagger, and can be moved or shared.

model.json                 the version of this layout, and the frameworks
features/bert-<digest>/    the pretrained files, once for all frameworks; likewise elmo and glove
dm/selection.json          how the members were chosen
dm/01/                     a checkpoint for each member of the ensemble
"""

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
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
        _write_manifest(folder)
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
        _write_manifest(folder)
        _drop_unused_bundles(folder)


def withdraw(folder: Path, framework: str, destination: Path) -> None:
    """Move `folder/<framework>/` to `destination/<framework>/`, and link its features into `destination`.

    `folder` stays a whole model of the other frameworks. Repeating the call completes an interrupted one.
    """
    if not folder.is_dir():
        return
    with FileLock(folder / ".lock"):
        _move(framework, folder, destination)
        _drop_unused_bundles(folder)


def restore(folder: Path, framework: str, source: Path) -> None:
    """Undo `withdraw(folder, framework, source)`. Repeating the call completes an interrupted one."""
    if not source.is_dir():
        return
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        _move(framework, source, folder)
        _drop_unused_bundles(source)


def _move(framework: str, source: Path, target: Path) -> None:
    """The steps are so ordered that neither folder ever lists a framework that it lacks."""
    present = (source / framework).is_dir()
    if present and (target / framework).exists():
        raise UserError(f"cannot move {source / framework}: {target / framework} exists")
    _write_manifest(source, without=framework)
    if present:
        for bundle in _bundles_in_use(source, [framework]):
            if not (target / FEATURES / bundle.name).is_dir():
                _bundle({file.name: file for file in bundle.iterdir()}, target / FEATURES / bundle.name)
        _write_manifest(target)
        (source / framework).rename(target / framework)
    if (target / framework).is_dir():
        _write_manifest(target)


def check_model(folder: Path, frameworks: Sequence[str]) -> None:
    """Refuse what this release cannot read, and what would make it read outside the folder."""
    if not folder.is_dir():
        raise UserError(f"there is no model folder {folder}")
    if not (folder / MANIFEST).exists():
        inner = sorted(path.parent for path in folder.glob(f"*/{MANIFEST}"))
        hint = f" Try {inner[0]}." if inner else ""
        raise UserError(f"{folder} is not a model folder: it has no {MANIFEST}.{hint}")
    check_confined(folder, [MANIFEST])
    _listed_frameworks(folder)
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


def _listed_frameworks(folder: Path) -> list[str]:
    manifest = read_json(folder / MANIFEST)
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise UserError(
            f"{folder} is a model of format {version}, and this release reads format {FORMAT}. "
            "Upgrade hitachi-mrp."
        )
    if version != FORMAT:
        raise UserError(f"{folder / MANIFEST} does not state a known format")
    listed = manifest.get("frameworks", [])
    if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
        raise UserError(f"{folder / MANIFEST} is damaged: `frameworks` is not a list of names")
    return listed


def _write_manifest(folder: Path, without: str | None = None) -> None:
    """A framework that has gone missing stays listed, so that the loss is noticed."""
    listed = _listed_frameworks(folder) if (folder / MANIFEST).exists() else []
    names = {*listed, *held_frameworks(folder)} - {without}
    write_json(folder / MANIFEST, {"format": FORMAT, "frameworks": sorted(map(str, names))})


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


def _bundles(folder: Path) -> list[Path]:
    return [bundle for bundle in (folder / FEATURES).glob("*") if _BUNDLE.fullmatch(bundle.name)]


def _bundles_in_use(folder: Path, frameworks: Iterable[str]) -> list[Path]:
    used: set[str] = set()
    for name in frameworks:
        for member in members(folder, name):
            try:
                used.update(_bundle_names(read_description(member).fingerprints).values())
            except UserError:
                return _bundles(folder)  # no telling what it needs
    return [bundle for bundle in _bundles(folder) if bundle.name in used]


def _drop_unused_bundles(folder: Path) -> None:
    """Remove the features of models that have been replaced or withdrawn."""
    for bundle in set(_bundles(folder)) - set(_bundles_in_use(folder, REGISTRY)):
        # Deleted in place, half a bundle could be left behind and pass for a whole one.
        discarded = bundle.with_name(".discarded")
        shutil.rmtree(discarded, ignore_errors=True)
        shutil.rmtree(bundle.rename(discarded))
