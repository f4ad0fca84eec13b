"""ELMo features (section 3.1): the frozen layers h_j that equations 1 and 2 mix."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from hitachi_mrp.digests import fingerprint_of
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.files import read_model, write_json
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.elmo import ALPHABET, ElmoNetwork, ElmoOptions
from hitachi_mrp.nn.weight_files import weights_in, write_weights

# Part of the fingerprint: change it whenever the features change.
METHOD = "ELMo 1: every layer; each sentence starts from a zero state"
TOKENS_AT_ONCE = 4096
WEIGHTS, OPTIONS = "elmo_weights.hdf5", "elmo_options.json"  # in the folders that this package writes


class Elmo:
    """A frozen ELMo, from a folder with AllenNLP's `*weights.hdf5` and `*options.json`."""

    is_batch_invariant = False

    def __init__(self, folder: Path, device: str | int = "@numpy") -> None:
        self._weights_file = _only_file(folder, "*weights.hdf5")
        self._options_file = _only_file(folder, "*options.json")
        self._options = read_model(self._options_file, ElmoOptions)
        self._device = chainer.get_device(device)
        self.shape: tuple[int, ...] = (self._options.lstm.n_layers + 1, 2 * self._options.lstm.projection_dim)
        self.trained_on = self._options.trained_on

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(METHOD, [self._weights_file, self._options_file])

    @property
    def cache_key(self) -> str:
        return self.fingerprint

    @cached_property
    def network(self) -> ElmoNetwork:
        with weights_in(self._weights_file) as read:
            network = ElmoNetwork(read, self._options)
        return network.to_device(self._device)

    def files(self) -> dict[str, Path]:
        """The files that a copy needs, by their names in it."""
        return {WEIGHTS: self._weights_file, OPTIONS: self._options_file}

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """An array (tokens, layers, dimension) for each sentence.

        The batches are made from the sorted sentences, so their order does not affect even the rounding.
        """
        distinct = sorted(set(map(tuple, sentences)), key=lambda tokens: (len(tokens), tokens))
        outputs = {}
        with chainer.using_device(self._device):
            for batch in _batches(distinct):
                for tokens, output in zip(batch, self.network(batch), strict=True):
                    outputs[tokens] = chainer.backend.CpuDevice().send(output)
        return [outputs[tuple(tokens)] for tokens in sentences]


def _batches(sentences: list[tuple[str, ...]]) -> Iterator[list[tuple[str, ...]]]:
    start = size = 0
    for end, tokens in enumerate(sentences, 1):
        size += len(tokens)
        if size >= TOKENS_AT_ONCE or end == len(sentences):
            yield sentences[start:end]
            start, size = end, 0


def save_elmo(network: ElmoNetwork, options: ElmoOptions, folder: Path) -> None:
    """Write the files of the original format into an existing folder."""
    # A network's parameters are views of the arrays that it reads, so this copy fills in the file's arrays.
    arrays: dict[str, np.ndarray] = {}
    twin = ElmoNetwork(lambda name, shape: arrays.setdefault(name, np.zeros(shape, np.float32)), options)
    twin.copyparams(network)
    write_weights(folder / WEIGHTS, arrays)
    written = options.model_dump()
    written["char_cnn"]["n_characters"] = ALPHABET + 1  # AllenNLP counts its own padding too
    write_json(folder / OPTIONS, written)


def _only_file(folder: Path, pattern: str) -> Path:
    found = sorted(folder.glob(pattern))
    if not found:
        raise UnavailableError(f"{folder} is not an ELMo folder: it has no {pattern}")
    if len(found) > 1:
        raise UserError(f"{folder} must hold one ELMo model, but has {found[0].name} and {found[1].name}")
    return found[0]
