"""The parser of raw text: it tags and parses the sentences in order, a bounded chunk at a time."""

import io
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from hitachi_mrp.errors import ToyModelWarning, UserError
from hitachi_mrp.graphs.entries import BYTE_ORDER_MARK, one_line
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.memory import raise_lack_of_memory
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.parsing.model_folder import check_model, held_frameworks
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.text.inputs import Request, line_request, read_requests, span_request, text_requests
from hitachi_mrp.text.lines import line_of
from hitachi_mrp.text.sentence import Sentence
from hitachi_mrp.text.tagger import Tokenised, tag
from hitachi_mrp.training.batches import TOKEN_BUDGET

PAIR_BUDGET = 150_000  # pairs of tokens in a chunk, each of which gets a score for each label
TOY_VOCABULARY = 500  # lemmas; it takes some hundreds of sentences to learn more


@dataclass
class Result:
    """What became of one sentence. `line` is its line in a file or text, or its number in a list."""

    line: int
    graphs: dict[str, Graph] = field(default_factory=dict)  # by framework
    problems: list[str] = field(default_factory=list)  # why graphs are missing
    notes: list[str] = field(default_factory=list)  # what was left out on purpose, or supplied


class SentenceParser(Protocol):
    def parse_each(
        self, batch: Sequence[Sentence], wanted: Sequence[Collection[str]]
    ) -> list[dict[str, Graph]]:
        """Each sentence's graphs in the frameworks that are wanted for it."""


class TextParser:
    """The parser that `hitachi_mrp.load` returns. `frameworks` lists those that it parses into."""

    def __init__(
        self,
        parser: SentenceParser,
        frameworks: Sequence[str],
        chosen: bool = False,
        analyse: Callable[[Sequence[Tokenised]], list[Sentence]] = tag,
        language: str | None = None,
    ) -> None:
        """If the user has `chosen` the frameworks, a target outside them is no mistake.

        `language` is as for `token_spans`.
        """
        self.frameworks = [name for name in REGISTRY if name in frameworks]
        self._parser, self._chosen, self._analyse, self.language = parser, chosen, analyse, language

    @classmethod
    def load(
        cls,
        folder: Path,
        frameworks: Sequence[str] | None = None,
        gpu: int | None = None,
        well_formed: bool = True,
    ) -> Self:
        """`hitachi_mrp.load` explains the arguments."""
        if unknown := [name for name in frameworks or () if name not in REGISTRY]:
            raise UserError(f"the framework `{unknown[0]}` is none of {', '.join(REGISTRY)}")
        device = select_device(gpu)
        check_model(folder, [])
        if not (names := frameworks or held_frameworks(folder)):
            raise UserError(f"{folder} holds no model")
        parser = Parser.load(folder, names, device=device, well_formed=well_formed)
        if toys := [name for name in names if parser.words_known(name) < TOY_VOCABULARY]:
            warn_of_toy(folder, f"its {toys[0]} network knows only {parser.words_known(toys[0])} words")
        return cls(parser, names, bool(frameworks))

    def __repr__(self) -> str:
        return f"<TextParser into {', '.join(self.frameworks)}>"

    def parse(self, sentence: str | Sequence[str], id: str = "1") -> dict[str, Graph]:
        """Parse one sentence, given as a string or as a list of tokens, and return its graphs by framework.

        A bad sentence raises `UserError`.
        """
        [result] = self.results([self._request(1, id, sentence)])
        if result.problems:
            raise UserError(result.problems[0])
        return result.graphs

    def parse_many(self, sentences: Iterable[str | Sequence[str]]) -> Iterator[Result]:
        """Yield a result for each sentence, with ids that count from 1. A bad one has `problems`."""
        if isinstance(sentences, str):
            raise TypeError("parse_many takes several sentences; parse takes one, and parse_text a text")
        return self.results(self._request(n, str(n), each) for n, each in enumerate(sentences, start=1))

    def parse_text(self, text: str) -> Iterator[Result]:
        """Yield a result for each sentence of running text. Its id is the `line:column` where it starts."""
        if not isinstance(text, str):
            raise TypeError("parse_text takes one string; parse_many takes several sentences")
        lines = enumerate(io.StringIO(text.removeprefix(BYTE_ORDER_MARK), newline=None), start=1)
        numbered = (line_of(number, line.removesuffix("\n")) for number, line in lines)
        return self.results(text_requests(numbered, self.language))

    def parse_file(
        self, path: str | Path, format: str | None = None, companion: str | Path | None = None
    ) -> Iterator[Result]:
        """Yield a result for each sentence of a file. The arguments are as for `hitachi-mrp parse`."""
        tokens = Path(companion) if companion else None
        return self.results(read_requests(Path(path), format, tokens, self.language))

    def results(self, requests: Iterable[Request]) -> Iterator[Result]:
        for chunk in chunks(requests):
            yield from self.parse_chunk(chunk)

    def parse_chunk(self, chunk: Sequence[Request]) -> list[Result]:
        results = [Result(each.line, notes=list(each.notes)) for each in chunk]
        jobs = [_Job(*pair, self._wanted(*pair)) for pair in zip(chunk, results, strict=True)]
        self._run([job for job in jobs if job.frameworks])
        return results

    def load_tagger(self) -> None:
        """Load the tagger now and not on first use, so that forked processes share it."""
        self._analyse([])

    def _request(self, number: int, sentence_id: str, sentence: str | Sequence[str]) -> Request:
        if isinstance(sentence, str):
            return line_request(line_of(number, sentence), sentence_id, self.language)
        if not isinstance(sentence, list | tuple) or not all(isinstance(token, str) for token in sentence):
            raise TypeError("a sentence is a string, or a list of strings that are its tokens")
        if odd := [token for token in sentence if token.split() != [token]]:
            problem = f"the token {odd[0][:40]!r} is empty or has a space"
            return Request(number, problem=f"{problem}. A list is one sentence; parse_many takes several.")
        text = " ".join(sentence)
        return span_request(number, sentence_id, text, [word.span() for word in re.finditer(r"\S+", text)])

    def _wanted(self, request: Request, result: Result) -> list[str]:
        if request.sentence is None:
            result.problems += [request.problem] if request.problem else []
            return []
        if (targets := request.targets_for(self.frameworks)) is None:
            return self.frameworks
        for target in dict.fromkeys(targets):
            if target not in REGISTRY:
                result.problems.append(one_line(f"the target `{target}` is none of {', '.join(REGISTRY)}"))
            elif target not in self.frameworks and not self._chosen:
                result.problems.append(f"the model has no {target}, which is a target")
        wanted = [name for name in self.frameworks if name in targets]
        if not wanted and not result.problems:
            result.notes.append(f"left out sentences with no target among {', '.join(self.frameworks)}")
        return wanted

    def _run(self, jobs: Sequence["_Job"]) -> None:
        """If parsing fails, try the sentences one by one, so that only the culprit is lost."""
        try:
            sentences = self._analyse([job.request.sentence for job in jobs if job.request.sentence])
            parsed = self._parser.parse_each(sentences, [job.frameworks for job in jobs])
        except (UserError, OSError):
            raise  # the model's or the tagger's fault, which no sentence would escape
        except Exception as error:
            raise_lack_of_memory(error)
            if len(jobs) == 1:
                jobs[0].result.problems.append(one_line(f"the parser failed on this sentence: {error!r}"))
                return
        else:
            for job, graphs in zip(jobs, parsed, strict=True):
                job.result.graphs = graphs
            return
        for job in jobs:
            self._run([job])


def warn_of_toy(folder: Path, evidence: str) -> None:
    message = f"{folder} was trained on a toy corpus ({evidence}), so expect poor graphs"
    warnings.warn(message, ToyModelWarning, stacklevel=4)  # the caller of `hitachi_mrp.load`


class _Job(NamedTuple):
    request: Request
    result: Result
    frameworks: list[str]


def chunks(requests: Iterable[Request]) -> Iterator[list[Request]]:
    """The requests, in the batches that are parsed together."""
    chunk: list[Request] = []
    tokens = pairs = 0
    for request in requests:
        size = 1 + (len(request.sentence.words) if request.sentence else 0)
        if chunk and (tokens + size > TOKEN_BUDGET or pairs + size**2 > PAIR_BUDGET):
            yield chunk
            chunk, tokens, pairs = [], 0, 0
        chunk.append(request)
        tokens, pairs = tokens + size, pairs + size**2
    if chunk:
        yield chunk
