"""ELMo features (section 3.1): the frozen layers h_j that equations 1 and 2 mix."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import h5py
import numpy as np

from hitachi_mrp.encoder.extraction import checked_weight, read_options, run_in_batches
from hitachi_mrp.encoder.storage import fingerprint_of
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.elmo_lstm import ElmoNetwork, ElmoOptions

# Part of the fingerprint: change it whenever the features change.
METHOD = "ELMo 1: every layer; each sentence starts from a zero state"
TOKENS_AT_ONCE = 4096


class Elmo:
    """From a folder with AllenNLP's `*weights.hdf5` and `*options.json`; `device` is a Chainer device."""

    def __init__(self, folder: Path, device: str | int = "@numpy") -> None:
        self._weights_file = _only_file(folder, "*weights.hdf5")
        self._options_file = _only_file(folder, "*options.json")
        self._options = read_options(self._options_file, ElmoOptions)
        self._device = chainer.get_device(device)
        self.shape: tuple[int, ...] = (self._options.lstm.n_layers + 1, 2 * self._options.lstm.projection_dim)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(METHOD, [self._weights_file, self._options_file])

    @cached_property
    def network(self) -> ElmoNetwork:
        path = self._weights_file

        def read(name: str, shape: tuple[int, ...]) -> np.ndarray:
            return checked_weight(path, name, file[name][...] if name in file else None, shape)

        try:
            with h5py.File(path, "r", locking=False) as file:
                network = ElmoNetwork(read, self._options)
        except OSError as error:
            raise UserError(f"cannot read {path} as HDF5: {error}") from None
        return network.to_device(self._device)

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """An array (tokens, layers, dimension) for each sentence."""
        with chainer.using_device(self._device):
            return run_in_batches(self.network, sentences, TOKENS_AT_ONCE)


def _only_file(folder: Path, pattern: str) -> Path:
    found = sorted(folder.glob(pattern))
    if not found:
        raise UnavailableError(f"{folder} is not an ELMo folder: it has no {pattern}")
    if len(found) > 1:
        raise UserError(f"{folder} must hold one ELMo model, but has {found[0].name} and {found[1].name}")
    return found[0]
