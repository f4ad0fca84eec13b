"""A trained network, extended to the words and labels of new data, for `train --init`."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.encoder.vocabulary import UNK
from hitachi_mrp.frameworks.amr.generator import END
from hitachi_mrp.frameworks.amr.model import AmrHead
from hitachi_mrp.frameworks.eds.classifier import Regression
from hitachi_mrp.frameworks.eds.model import UNSEEN_LABEL
from hitachi_mrp.frameworks.head import Head
from hitachi_mrp.frameworks.sdp.frames import ARGUMENT_SLOTS, ValencyFrame
from hitachi_mrp.frameworks.sdp.model import DmHead
from hitachi_mrp.nn.backend import F, chainer
from hitachi_mrp.nn.biaffine import LabelBiaffine
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.checkpoint import load_network
from hitachi_mrp.training.network import Network
from hitachi_mrp.training.trainer import Training

Tables = TypeVar("Tables", bound=BaseModel)

_MOST_COMPARED = 1000  # sentences, to bound the time; a label that they lack is not placed well


class ExtendedTraining(Training):
    """A fine-tuning in which the checkpoint also learns the corpus's new words and labels."""

    def _network(self, corpus: Corpus, pretrained: Pretrained) -> Network:
        assert self.start_from
        fresh = Training(self.settings, self.seed, None, self.frameworks)._network(corpus, pretrained)
        trained = load_network(self.start_from, pretrained, frameworks=list(fresh.heads))
        network = extended(trained, fresh)
        copy_nearest_labels(network, trained, corpus.train[:: 1 + len(corpus.train) // _MOST_COMPARED])
        return network


def extended(trained: Network, fresh: Network) -> Network:
    """A network with the trained one's weights, the fresh one's settings and heads, and the labels of both.

    A new word starts as <UNK>, and a head that the trained network lacks starts untrained. A new label starts
    as the mean of the old ones, so that it is never the likeliest. Untrained weights would make it so
    wherever training has pushed all the old scores below zero.
    """
    codecs = {
        name: merged(trained.heads[name].codec, head.codec) if name in trained.heads else head.codec
        for name, head in fresh.heads.items()
    }
    # A network without a recogniser has learned to read the tagger's own entity tags.
    recogniser = trained.recogniser and merged(trained.recogniser, fresh.recogniser or trained.recogniser)
    vocabularies = merged(trained.vocabularies, fresh.vocabularies)
    network = Network(fresh.settings, vocabularies, codecs, fresh.pretrained, recogniser)
    arrays = _arrays(network)
    unknown = {f"encoder/features/{field}/W": UNK for field in type(vocabularies).model_fields}
    unknown["eds/embedding/W"] = UNSEEN_LABEL
    for name, values in _arrays(trained).items():
        if name in arrays:  # else it is an embedding that only another head reads
            if name in unknown:
                arrays[name][:] = values[unknown[name]]
            arrays[name][tuple(map(slice, values.shape))] = values
    for name, head in trained.heads.items():
        layers = zip(
            _old_rows(head, network.heads[name]), _by_label(head), _by_label(network.heads[name]), strict=True
        )
        for rows, before, after in layers:
            for old, grown in zip(before, after, strict=True):
                grown[:] = old.mean(axis=0)
                grown[rows] = old
    return network


def copy_nearest_labels(network: Network, trained: Network, examples: Sequence[Example]) -> None:
    """Give each new label the weights of the old one that scores highest where the examples have it.

    The mean of the old labels is so unlikely that a short fine-tuning could not lift a label from there.
    Scores are linear in a label's weights, so its negative gradient is the sum of its examples' features.
    The product of that with an old label's weights is the old label's total score on those examples.
    """
    if all(_label_counts(head) == _label_counts(network.heads[name]) for name, head in trained.heads.items()):
        return
    for parameter in network.params():
        parameter.grad = np.zeros_like(parameter.array)  # or a layer that no example reaches has none
    with chainer.using_config("train", False):
        for batch in within_budget(network.instances(examples)[0], lambda instance: instance.sentence):
            F.sum(F.stack(list(network(batch).values()))).backward()
    for name, head in trained.heads.items():
        grown = network.heads[name]
        for old, arrays, gradients in zip(
            _old_rows(head, grown), _by_label(grown), _by_label(grown, "grad"), strict=True
        ):
            new = np.setdiff1d(np.arange(len(arrays[0])), old)
            scores = -sum(
                np.tensordot(gradient[new], np.moveaxis(array[old], 0, -1), array.ndim - 1)
                for gradient, array in zip(gradients, arrays, strict=True)
            )
            nearest = np.take(old, np.argmax(scores, axis=1))
            for array in arrays:
                array[new] = array[nearest]
    network.cleargrads()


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


def _by_label(head: Head, part: Literal["array", "grad"] = "array") -> Iterator[list[np.ndarray]]:
    """Each layer that scores labels, as views of its parameters with a row for each label."""
    for link in head.links():
        if isinstance(link, LabelBiaffine):
            size = len(link.U)
            yield [getattr(link.W, part), getattr(link.U, part).reshape(size, -1, size).swapaxes(0, 1)]
    if isinstance(head, DmHead):
        yield [getattr(each, part) for each in head.type_output.params()]
        yield [
            getattr(each, part).reshape(ARGUMENT_SLOTS, -1, *each.shape[1:]).swapaxes(0, 1)
            for each in head.argument_output.params()
        ]
    if isinstance(head, AmrHead):
        yield [getattr(each, part) for each in head.generator.vocabulary.params()]


def _label_counts(head: Head) -> list[int]:
    return [len(arrays[0]) for arrays in _by_label(head)]


def _old_rows(head: Head, grown: Head) -> list[list[int]]:
    """For each layer of `_by_label`, the rows that the head's labels have once it has grown."""
    rows = [list(range(count)) for count in _label_counts(head)]  # new labels follow the old ones
    if isinstance(head, AmrHead) and isinstance(grown, AmrHead):  # but concepts are sorted
        rows[-1] = [END, *map(grown.generator.label_ids.__getitem__, head.generator.label_ids)]
    return rows
