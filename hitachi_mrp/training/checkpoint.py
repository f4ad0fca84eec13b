"""A network on disk: `network.json` for its shape and vocabularies, and `weights.h5`. Neither is a pickle."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Final, Literal

import h5py
import numpy as np
from pydantic import ValidationError

from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.encoder.vocabulary import Vocabularies
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import read_text, replacing_folder
from hitachi_mrp.improved.phrases import PhraseRecogniser
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import Device
from hitachi_mrp.nn.layers import without_random_weights
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.settings import FeatureSources, Strict
from hitachi_mrp.training.network import Network, TrainingArithmetic

NETWORK_FORMAT: Final = 3


class Description(Strict):
    """The contents of `network.json`."""

    format: Literal[1, 2, 3] = (
        NETWORK_FORMAT  # earlier formats lack only fields whose defaults do as they did
    )
    settings: Settings
    features: FeatureSources
    fingerprints: dict[str, str]  # of the pretrained weights that it was trained with
    trained_in: TrainingArithmetic = "float32"  # the large products'; `features.precision` only allows it
    vocabularies: Vocabularies
    recogniser: PhraseRecogniser | None = None  # without one, the entity feature is the tagger's tag
    codecs: dict[str, dict[str, object]]


def save_network(network: Network, folder: Path, frameworks: Sequence[str]) -> None:
    """Save the encoder and the heads of `frameworks`."""
    description = Description(
        settings=network.settings,
        features=network.pretrained.sources,
        fingerprints=network.pretrained.fingerprints,
        trained_in=network.training_arithmetic,
        vocabularies=network.vocabularies,
        recogniser=network.recogniser,
        codecs={name: network.heads[name].codec.model_dump(mode="json") for name in frameworks},
    )
    weights = io.BytesIO()  # built in memory: HDF5 does not survive a full disk
    with h5py.File(weights, "w") as file:
        for name in ("encoder", *frameworks):
            serializer = chainer.serializers.HDF5Serializer(file.create_group(name), compression=None)
            serializer.save(network[name])
    with replacing_folder(folder) as draft:
        (draft / "network.json").write_text(description.model_dump_json(), encoding="utf-8")
        (draft / "weights.h5").write_bytes(weights.getbuffer())


def in_half_precision(folder: Path) -> memoryview:
    """The content of a `weights.h5` of half the size, which `load_network` reads like any other."""
    weights = io.BytesIO()
    with h5py.File(folder / "weights.h5", "r", locking=False) as source, h5py.File(weights, "w") as target:

        def copy(name: str, item: object) -> None:
            if isinstance(item, h5py.Dataset):
                target[name] = item[()].astype(np.float16)

        source.visititems(copy)
    return weights.getbuffer()


def read_description(folder: Path) -> Description:
    try:
        return Description.model_validate_json(read_text(folder / "network.json"))
    except ValidationError as error:
        raise _unreadable(folder, first_problem(error)) from None


def load_network(
    folder: Path,
    pretrained: Pretrained | None = None,
    settings: Settings | None = None,
    frameworks: Sequence[str] | None = None,
) -> Network:
    """The saved network. To train it further, give the new settings and the heads to keep.

    To predict as the saved model does, use `load_frozen`.
    """
    description = read_description(folder)
    pretrained = pretrained or Pretrained(description.features)
    check_features(folder, description, pretrained)
    try:
        codecs = {
            name: REGISTRY[name].codec.model_validate(fields)
            for name, fields in description.codecs.items()
            if frameworks is None or name in frameworks
        }
    except KeyError as error:
        raise _unreadable(folder, f"unknown framework {error}") from None
    except ValidationError as error:
        raise _unreadable(folder, first_problem(error)) from None
    settings = settings or description.settings
    with without_random_weights():
        network = Network(settings, description.vocabularies, codecs, pretrained, description.recogniser)
    try:
        with h5py.File(folder / "weights.h5", "r", locking=False) as file:
            for name in ("encoder", *codecs):
                chainer.serializers.HDF5Deserializer(file[name]).load(network[name])
    except (OSError, KeyError, RuntimeError, TypeError, ValueError) as error:  # TypeError is a wrong shape
        raise UserError(f"cannot read {folder / 'weights.h5'}: {error}") from None
    return network


def load_frozen(
    folder: Path, pretrained: Pretrained, device: Device = "@numpy", settings: Settings | None = None
) -> Network:
    """The saved network, for prediction alone."""
    network = load_network(folder, pretrained, settings).to_device(device)
    network.freeze()
    return network


def check_features(folder: Path, description: Description, pretrained: Pretrained) -> None:
    for name, source in pretrained.sources.by_name.items():
        trained, given = description.fingerprints.get(name), pretrained.fingerprints.get(name)
        if trained is None and given is not None:
            raise UserError(f"{folder} was trained without {name}")
        if trained is not None and given is None:
            raise UserError(f"{folder} was trained with {name}, which is off")
        if trained != given:
            raise UserError(f"{folder} was trained with other {name} weights than {source}")


def _unreadable(folder: Path, problem: str) -> UserError:
    return UserError(f"{folder / 'network.json'} is not a model that this release can read ({problem})")
