"""A model folder, which holds all that parsing needs but the tagger, and can be moved or shared.

model.json                 the version of this layout, and the frameworks
features/bert-<digest>/    the pretrained files, once for all frameworks; likewise elmo and glove
dm/card.json               where the DM model came from, and the digest of each file that it needs
dm/selection.json          how the members were chosen
dm/01/                     a checkpoint for each member of the ensemble

If one network has all the heads, a folder `shared/` takes the place of those of the frameworks.
"""

import hashlib
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import BaseModel

from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.digests import remembered_digest
from hitachi_mrp.encoder.glove import WordVectors
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS, Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import RESOURCES, link_or_copy, read_json, read_model, replacing_folder, write_json
from hitachi_mrp.parsing.safe_loading import (
    CARD,
    Card,
    check_card,
    check_confined,
    check_digests,
    check_no_link,
    check_present,
    damaged,
    digests_in,
    incomplete,
)
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.checkpoint import (
    NETWORK_FORMAT,
    Description,
    check_features,
    in_half_precision,
    read_description,
)
from hitachi_mrp.training.state import LOG

FORMAT = 2  # only a folder with `shared/` needs it, so the others still state 1
SHARED = "shared"
MANIFEST = "model.json"
# Some installers make each file a symbolic link, which a model may not be, into a whole copy elsewhere.
SHIPPED = (RESOURCES / "models" / "improved" / MANIFEST).resolve().parent
FEATURES = "features"
SELECTION = "selection.json"
ENCODER = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b:8"
# A shared network may name these in place of a copy. Stored models do, so none may ever be taken out.
_DOWNLOADED = {("glove", TAGGER_VECTORS), ("bert", ENCODER)}
_BUNDLE = re.compile(r"(glove|elmo|bert)-[0-9a-f]{16}")


class _Manifest(BaseModel):
    format: int = 1
    frameworks: list[str] | None = None  # older folders have no list
    cards: list[str] = []  # the frameworks that were saved with a card, as older ones were not


def folder_of(model: str | Path | None) -> Path:
    """The folder that a user names, or else the shipped parser's."""
    return SHIPPED if model is None else Path(model).expanduser()


def save_model(
    folder: Path,
    framework: str,
    checkpoints: Sequence[Path],
    pretrained: Pretrained,
    notes: dict[str, Any],
    decoding: Mapping[str, Any] | None = None,
    training_data: Mapping[str, str] | None = None,
) -> None:
    """Atomically write `folder/<framework>/`. Other jobs may be saving other frameworks to the folder.

    `decoding` has the settings in which the model is to differ from the checkpoints. `training_data` has the
    terms of each treebank or file.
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
        digests: dict[str, str] = {}
        for name, bundle in bundles.items():
            digests |= _bundle(pretrained.files(name), folder, bundle)
        with replacing_folder(folder / framework) as draft:
            for rank, (checkpoint, description) in enumerate(zip(checkpoints, descriptions, strict=True), 1):
                member = draft / f"{rank:02}"
                member.mkdir()
                shutil.copyfile(checkpoint / "weights.h5", member / "weights.h5")
                settings = _decoding_as(description, decoding)
                sources = FeatureSources(**paths, precision=description.features.precision)
                portable = description.model_copy(
                    update={"format": NETWORK_FORMAT, "features": sources, "settings": settings}
                )
                (member / "network.json").write_text(portable.model_dump_json(), encoding="utf-8")
            write_json(draft / SELECTION, notes)
            files = digests_in(draft, f"{framework}/") | digests
            Card(training_data=dict(training_data or {}), validation={}, files=files).write(draft / CARD)
        _write_manifest(folder)
        _drop_unused_bundles(folder)


def save_shared_model(
    folder: Path,
    checkpoint: Path,
    pretrained: Pretrained,
    training_data: Mapping[str, str],
    decoding: Mapping[str, Any] | None = None,
) -> None:
    """Atomically write a small model of a network that has all its heads, with weights in half precision."""
    description = read_description(checkpoint)
    check_features(checkpoint, description, pretrained)
    with replacing_folder(folder) as draft:
        digests, sources = dict[str, str](), pretrained.sources.by_name
        for name, bundle in _bundle_names(pretrained.fingerprints).items():
            if (name, sources[name]) not in _DOWNLOADED:
                digests |= _bundle(pretrained.files(name), draft, bundle)
                sources[name] = f"../../{FEATURES}/{bundle}"
        member = draft / SHARED / "01"
        member.mkdir(parents=True)
        (member / "weights.h5").write_bytes(in_half_precision(checkpoint))
        features = description.features.model_copy(update=sources)
        settings = _decoding_as(description, decoding)
        portable = description.model_copy(update={"features": features, "settings": settings})
        (member / "network.json").write_text(portable.model_dump_json(), encoding="utf-8")
        files = digests_in(draft / SHARED, f"{SHARED}/") | digests
        Card(training_data=dict(training_data), validation={}, files=files).write(draft / SHARED / CARD)
        frameworks = list(description.codecs)
        write_json(draft / MANIFEST, _Manifest(format=2, frameworks=frameworks, cards=[SHARED]).model_dump())


def _decoding_as(description: Description, decoding: Mapping[str, Any] | None) -> Settings:
    return description.settings.model_validate(dict(description.settings) | dict(decoding or {}))


def training_data_of(folder: Path, framework: str) -> dict[str, str]:
    """The terms of the data that a framework's model was trained on. An older model does not state them."""
    card = folder / _part_of(folder, framework) / CARD
    return read_model(card, Card).training_data if card.exists() else {}


def record_validation(folder: Path, framework: str, scores: Mapping[str, Any]) -> None:
    """Add scores, by the set that they are on, to a saved model's card. Some come from parsing with it."""
    card = read_model(folder / framework / CARD, Card)
    card.validation.update(scores)
    card.write(folder / framework / CARD)


def early_stopping_score(framework: str, best: Mapping[str, Any]) -> dict[str, Any]:
    """The scores for `record_validation`, from a training log's entry for the best epoch."""
    metric = REGISTRY[framework].stopping_metric
    score = {f"{metric.__name__}_f1": best["value"]} if metric else {"loss": -best["value"]}
    return {"early_stopping": score}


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
                _link_files({file.name: file for file in bundle.iterdir()}, target / FEATURES / bundle.name)
        _write_manifest(target, without=framework)
        (source / framework).rename(target / framework)
    if (target / framework).is_dir():
        _write_manifest(target)


def check_model(folder: Path, frameworks: Sequence[str]) -> None:
    """Refuse missing or damaged parts, an unknown format, and whatever would be read outside the folder."""
    if not folder.is_dir():
        raise UserError(f"there is no model folder {folder}")
    if not (folder / MANIFEST).exists():
        inner = sorted(path.parent for path in folder.glob(f"*/{MANIFEST}"))
        hint = f" Try {inner[0]}." if inner else ""
        raise UserError(f"{folder} is not a model folder: it has no {MANIFEST}.{hint}")
    check_confined(folder, [MANIFEST])
    manifest, held = _read_manifest(folder), held_frameworks(folder)
    for name in dict.fromkeys(_part_of(folder, each) for each in frameworks if each in held):
        check_no_link(folder, name)
        if not (folder / name).is_dir():
            raise UserError(
                f"{folder} is incomplete: it has lost its {name} model. "
                "Copy the model again, or name only the other frameworks."
            )
        if name in manifest.cards or (folder / name / CARD).exists():
            _check_with_card(folder, name)
        else:
            _check_without_card(folder, name)


def _check_with_card(folder: Path, framework: str) -> None:
    card = check_card(folder, f"{framework}/{CARD}")
    for member in members(folder, framework):
        if f"{framework}/{member.name}/network.json" not in card.files:
            raise damaged(folder, f"{framework}/{member.name} is not one of its networks")
    check_confined(folder, [framework])


def _check_without_card(folder: Path, framework: str) -> None:
    """An older model has no digests, but its members can be counted, and holes show in its word vectors."""
    check_confined(folder, [framework])
    check_present(folder, f"{framework}/{SELECTION}")
    notes = read_json(folder / framework / SELECTION)
    chosen = notes.get("members") if isinstance(notes, dict) else None
    count = len(chosen) if isinstance(chosen, list) else len(list((folder / framework).glob("[0-9][0-9]")))
    for rank in range(1, max(count, 1) + 1):
        for name in ("network.json", "weights.h5"):
            check_present(folder, f"{framework}/{rank:02}/{name}")
    glove = bundled_features(folder, folder / framework / "01").glove
    if glove and WordVectors(Path(glove)).has_holes:
        raise damaged(folder, f"many word vectors in {FEATURES}/{Path(glove).name} are zero")


def held_frameworks(folder: Path) -> list[str]:
    """The frameworks that were saved to the folder. `check_model` finds those that it has lost."""
    listed = _read_manifest(folder).frameworks
    if listed is None and (folder / LOG).is_file():  # `train` left its log in older folders
        check_no_link(folder, LOG)
        try:
            listed = [name for log in read_json(folder / LOG).values() for name in log["best"]]
        except (AttributeError, KeyError, TypeError):
            raise damaged(folder, f"{LOG} is not a training log") from None
    return [name for name in REGISTRY if name in (listed or ()) or (folder / name).is_dir()]


def members(folder: Path, framework: str) -> list[Path]:
    if framework not in (SHARED, *held_frameworks(folder)):
        return []
    return sorted(path.parent for path in (folder / _part_of(folder, framework)).glob("*/network.json"))


def _part_of(folder: Path, framework: str) -> str:
    """The folder with a framework's networks and card."""
    return SHARED if SHARED in _read_manifest(folder).cards else framework


def bundled_features(folder: Path, member: Path) -> FeatureSources:
    """Find a member's features by their fingerprints. A path that a model's file states is never followed."""
    sources, description = {}, read_description(member)
    for name, bundle in _bundle_names(description.fingerprints).items():
        if not _BUNDLE.fullmatch(bundle) or name not in description.features.by_name:
            raise UserError(f"{member / 'network.json'} has a damaged fingerprint")
        if (name, source := description.features.by_name[name]) in _DOWNLOADED:
            sources[name] = source
            continue
        if not (folder / FEATURES / bundle).is_dir():
            raise incomplete(folder, f"{FEATURES}/{bundle}")
        check_confined(folder, [f"{FEATURES}/{bundle}"])
        sources[name] = str((folder / FEATURES / bundle).absolute())
    return FeatureSources(**sources, precision=description.features.precision)


def _read_manifest(folder: Path) -> _Manifest:
    if not (folder / MANIFEST).exists():
        return _Manifest()
    manifest = read_json(folder / MANIFEST)
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise UserError(
            f"{folder} is a model of format {version}, and this release reads up to {FORMAT}. "
            "Upgrade hitachi-mrp."
        )
    if version not in (1, FORMAT):
        raise UserError(f"{folder / MANIFEST} does not state a known format")
    return read_model(folder / MANIFEST, _Manifest)


def _write_manifest(folder: Path, without: str | None = None) -> None:
    """A framework or a card that has gone missing stays listed, so that the loss is noticed."""
    names, cards = [name for name in held_frameworks(folder) if name != without], _read_manifest(folder).cards
    cards = [name for name in names if name in cards or (folder / name / CARD).exists()]
    write_json(folder / MANIFEST, _Manifest(frameworks=names, cards=cards).model_dump())


def _bundle_names(fingerprints: Mapping[str, str]) -> dict[str, str]:
    return {name: f"{name}-{fingerprint[:16]}" for name, fingerprint in fingerprints.items()}


def _bundle(files: Mapping[str, Path | str], folder: Path, bundle: str) -> dict[str, str]:
    """Add the files unless the folder has an undamaged copy of them, and return their digests."""
    digests = {
        f"{FEATURES}/{bundle}/{name}": (
            hashlib.sha256(source.encode()).hexdigest()
            if isinstance(source, str)
            else remembered_digest(source)
        )
        for name, source in files.items()
    }
    try:
        check_digests(folder, digests)
    except UserError:
        _link_files(files, folder / FEATURES / bundle)
    return digests


def _link_files(files: Mapping[str, Path | str], target: Path) -> None:
    with replacing_folder(target) as draft:
        for name, source in files.items():
            if isinstance(source, str):
                (draft / name).write_bytes(source.encode())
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
