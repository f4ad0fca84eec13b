"""The sentences by id, for graphs whose file has tokens or no text at all."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import read_text
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.formats import FORMATS


class _Input(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    input: str


def read_texts(path: Path) -> dict[str, str]:
    """Lines of an id, a tab and the text; or, by its suffix, an MRP file such as the task's `input.mrp`."""
    parse = _mrp_line if path.suffix.lower() in FORMATS["mrp"].suffixes else _plain_line
    texts: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            if line.strip():
                sentence_id, text = parse(line)
                if texts.setdefault(sentence_id, text) != text:
                    raise UserError(f"a second, different text for {sentence_id}")
        except UserError as error:
            raise UserError(one_line(f"{path}, line {number}: {error}")) from None
    if not texts:
        raise UserError(f"{path} has no sentences")
    return texts


def _plain_line(line: str) -> tuple[str, str]:
    sentence_id, tab, text = line.partition("\t")
    if not tab:
        raise UserError("expected an id, a tab and the text")
    return sentence_id.strip(), text.rstrip()


def _mrp_line(line: str) -> tuple[str, str]:
    try:
        record = _Input.model_validate_json(line)
    except ValidationError as error:
        raise UserError(first_problem(error).replace("at line 1 column", "at column")) from None
    return record.id, record.input
