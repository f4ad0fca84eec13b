"""A trained network, extended to the words and labels of new data, for `train --init`."""

from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.encoder.vocabulary import UNK
from hitachi_mrp.frameworks.amr.model import AmrHead
from hitachi_mrp.frameworks.eds.classifier import Regression
from hitachi_mrp.frameworks.sdp.frames import ARGUMENT_SLOTS, ValencyFrame
from hitachi_mrp.frameworks.sdp.model import DmHead
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.training.checkpoint import load_network
from hitachi_mrp.training.network import Network
from hitachi_mrp.training.trainer import Training

Tables = TypeVar("Tables", bound=BaseModel)


class ExtendedTraining(Training):
    """A fine-tuning in which the checkpoint also learns the corpus's new words and labels."""

    def _network(self, corpus: Corpus, pretrained: Pretrained) -> Network:
        assert self.start_from
        fresh = Training(self.settings, self.seed, None, self.frameworks)._network(corpus, pretrained)
        return extended(load_network(self.start_from, pretrained, frameworks=list(fresh.heads)), fresh)


def extended(trained: Network, fresh: Network) -> Network:
    """A network with the trained one's weights, the fresh one's settings and heads, and the labels of both.

    A new word starts as <UNK>. A new label, or a head that the trained network lacks, starts untrained.
    """
    codecs = {
        name: merged(trained.heads[name].codec, head.codec) if name in trained.heads else head.codec
        for name, head in fresh.heads.items()
    }
    # A network without a recogniser has learned to read the tagger's own entity tags.
    recogniser = trained.recogniser and merged(trained.recogniser, fresh.recogniser or trained.recogniser)
    vocabularies = merged(trained.vocabularies, fresh.vocabularies)
    network = Network(fresh.settings, vocabularies, codecs, fresh.pretrained, recogniser)
    arrays, moved = _arrays(network), _moved_rows(trained, network)
    words = {f"encoder/features/{field}/W" for field in type(vocabularies).model_fields}
    for name, values in _arrays(trained).items():
        if name not in arrays:
            continue  # an embedding that only another head reads
        if name in words:
            arrays[name][:] = values[UNK]
        if (rows := moved.get(name.rpartition("/")[0])) is not None:
            arrays[name][rows] = values
        else:  # new labels follow the old ones
            arrays[name][tuple(map(slice, values.shape))] = values
    return network


def merged(old: Tables, new: Tables) -> Tables:
    """Codecs or vocabularies together. Lists of labels keep their order and grow, and switches stay."""
    fields: dict[str, object] = {}
    for name, ours in old:
        theirs = getattr(new, name)
        if isinstance(ours, list):
            fields[name] = list(dict.fromkeys([*ours, *theirs]))
        elif isinstance(ours, BaseModel | dict) and theirs is not None:
            fields[name] = _merged_entry(ours, theirs)
        else:
            fields[name] = ours
    return type(old)(**fields)


def _merged_entry(old: Any, new: Any) -> object:
    """A table gains the new keys, and its counts add up.

    An old entry stands, since a few sentences would overrule it on far less evidence than it had.
    """
    if isinstance(old, Regression):  # two cannot be added up
        return old if set(new.classes) <= set(old.classes) else new
    if isinstance(old, BaseModel):
        return merged(old, new)
    if isinstance(old, dict):
        return old | {
            key: _merged_entry(old[key], value) if key in old else value for key, value in new.items()
        }
    if isinstance(old, list) and all(isinstance(each, ValencyFrame) for each in old):
        return old + [frame for frame in new if not any(frame.id == each.id for each in old)]
    return old + new if isinstance(old, int) else old


def _arrays(network: Network) -> dict[str, np.ndarray]:
    """The network's own parameters and constants, by their paths."""
    serializer = chainer.serializers.DictionarySerializer()
    serializer.save(network)
    return serializer.target


def _moved_rows(trained: Network, network: Network) -> dict[str, list[int]]:
    """Where the old rows now are, in the two layers whose new rows do not come last."""
    moved = {}
    for name, old in trained.heads.items():
        new = network.heads[name]
        if isinstance(old, AmrHead):
            moved[f"{name}/generator/vocabulary"] = [
                0,
                *map(new.generator.label_ids.get, old.generator.label_ids),
            ]
        elif isinstance(old, DmHead):
            rows = np.arange(len(new.argument_output.W)).reshape(ARGUMENT_SLOTS, -1)
            moved[f"{name}/argument_output"] = (
                rows[:, : len(old.argument_output.W) // ARGUMENT_SLOTS].ravel().tolist()
            )
    return moved
