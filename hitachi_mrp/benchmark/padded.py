"""A DM batch as the padded arrays that stock Chainer and SuPar take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hitachi_mrp.encoder.pretrained import surfaces
from hitachi_mrp.encoder.vocabulary import ROOT
from hitachi_mrp.nn.packing import NO_ROW, Packing
from hitachi_mrp.training.network import Instance, Network

FIELDS = ("lemma", "upos", "xpos", "form", "entity")  # in the encoder's order


@dataclass(frozen=True)
class Padded:
    lengths: np.ndarray  # (B,), with <ROOT>
    ids: dict[str, np.ndarray]  # (B, L) for each field; this and the rest are padded with -1
    vectors: np.ndarray  # (B, L, D)
    edges: np.ndarray  # (B, L, L): 1 or 0
    labels: np.ndarray  # (B, L, L), -1 also where there is no labelled edge
    frame_types: np.ndarray  # (B, L)
    frame_arguments: np.ndarray  # (B, L, 4)

    @classmethod
    def of(cls, batch: Sequence[Instance], network: Network) -> Self:
        packing = Packing(len(instance.sentence.tokens) + 1 for instance in batch)
        present = packing.padded != NO_ROW

        def pad(parts: list) -> np.ndarray:
            padded = np.concatenate(parts)[packing.padded]
            padded[~present] = -1
            return padded.astype(np.float32 if padded.dtype.kind == "f" else np.int32)

        def ids(field: str) -> np.ndarray:
            known = getattr(network.vocabularies, field)
            rows = (
                i.entities if field == "entity" else [getattr(t, field) for t in i.sentence.tokens]
                for i in batch
            )
            return pad([[ROOT, *map(known.id, row)] for row in rows])

        targets = [instance.targets["dm"] for instance in batch]
        edges = (present[:, :, None] & present[:, None, :]).astype(np.int32) - 1
        labels = np.full_like(edges, -1)
        for index, target in enumerate(targets):
            for (source, goal), label in zip(target.arcs.pairs, target.arcs.labels, strict=True):
                edges[index, source, goal], labels[index, source, goal] = 1, label
        assert network.pretrained.glove
        tries_lower_case = network.vocabularies.glove_tries_lower_case
        return cls(
            packing.lengths,
            {field: ids(field) for field in FIELDS},
            pad([network.pretrained.glove.lookup(surfaces(i.sentence), tries_lower_case) for i in batch]),
            edges,
            labels,
            pad([target.frame_types for target in targets]),
            pad([target.frame_arguments for target in targets]),
        )
