"""The spaCy component: `nlp.add_pipe("hitachi_mrp")` sets `span._.graphs` on each sentence.

spaCy imports this module whenever it makes a pipeline, so the parser is imported only when one is added.
"""

import os
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from hitachi_mrp import load

if TYPE_CHECKING:
    from hitachi_mrp.graphs.graph import Graph
    from hitachi_mrp.parsing.text_parser import TextParser
    from hitachi_mrp.text.inputs import Request

# A sentence's graphs are kept as MRP, anchored in the sentence, so that spaCy can save and join documents.
_STORED = "hitachi_mrp"


@Language.factory("hitachi_mrp", assigns=["span._.graphs"])
class GraphParser:
    """Parses each sentence of a document over the document's own tokens. `load` explains the settings."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None = None,
        frameworks: list[str] | str | None = None,
        gpu: int | None = None,
    ) -> None:
        Span.set_extension("graphs", getter=_graphs, force=True)
        self._arguments = model, frameworks, gpu
        self._parsers = {os.getpid(): load(*self._arguments)}

    def __getstate__(self) -> dict[str, object]:
        return {"_arguments": self._arguments, "_parsers": {}}  # a spawned process loads its own too

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            numbered = (each for doc in batch for each in enumerate(self._sentences(doc), start=1))
            sentences = [(number, sentence) for number, sentence in numbered if sentence.text.strip()]
            results = self._parser.results(_request(*each) for each in sentences)
            for (number, sentence), result in zip(sentences, results, strict=True):
                _store(sentence, result.graphs.values())
                for problem in result.problems:
                    warnings.warn(f"sentence {number} of a document has no graphs: {problem}", stacklevel=1)
            yield from batch

    @property
    def _parser(self) -> "TextParser":
        """Each process of `nlp.pipe` loads its own, as BERT's threads do not survive a fork."""
        if os.getpid() not in self._parsers:
            self._parsers[os.getpid()] = load(*self._arguments)
        return self._parsers[os.getpid()]

    def _sentences(self, doc: Doc) -> list[Span]:
        """If no earlier component has found the sentences, the parser's tagger does."""
        from hitachi_mrp.text.tagger import sentence_spans

        if not doc.has_annotation("SENT_START"):
            offsets = [token.idx for token in doc]
            spans = sentence_spans(doc.text, self._parser.language)
            starts = {0, *(bisect_left(offsets, start) for start, _ in spans[1:])}
            for token in doc:
                token.is_sent_start = token.i in starts
        return list(doc.sents)


def _request(number: int, sentence: Span) -> "Request":
    from hitachi_mrp.text.inputs import span_request

    words = [(token.idx - sentence.start_char, len(token)) for token in sentence if not token.is_space]
    return span_request(number, str(number), sentence.text, [(at, at + size) for at, size in words])


def _store(sentence: Span, graphs: Iterable["Graph"]) -> None:
    from hitachi_mrp.graphs.mrp import encode

    earlier = sentence._.get(_STORED) or {}  # another component's, with another model
    sentence._.set(_STORED, earlier | {graph.framework: encode(graph) for graph in graphs})


def _graphs(span: Span) -> dict[str, "Graph"]:
    """The graphs by framework, or none if the span is not a sentence that was parsed."""
    from hitachi_mrp.graphs.mrp import decode

    padded = " " * span.start_char + span.text  # so that the document's offsets are also the text's
    graphs = {name: decode(stored) for name, stored in (span._.get(_STORED) or {}).items()}
    for graph in graphs.values():
        if any(node.anchors for node in graph.nodes):
            offset = span.start_char
            graph.text = padded
            graph.nodes = [
                replace(node, anchors=[(start + offset, end + offset) for start, end in node.anchors])
                for node in graph.nodes
            ]
    return graphs


Span.set_extension(_STORED, default=None, force=True)
if not Span.has_extension("graphs"):  # for documents that were parsed earlier, and saved
    Span.set_extension("graphs", getter=_graphs)
