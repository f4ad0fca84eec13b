"""A user's texts as tagged sentences (section 3.1), with or without the task's companion data."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from hitachi_mrp.corpora.companion import Tokenised, annotate, tag
from hitachi_mrp.corpora.companion_file import CompanionFile
from hitachi_mrp.corpora.sentence import Sentence
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import one_line


def sentences_for(texts: Mapping[str, str], companion: Path | None) -> list[Sentence]:
    """spaCy's analysis of texts, given by id, or the companion data's with spaCy's entities."""
    if companion is None:
        return annotate(texts)
    tokenised = []
    with closing(CompanionFile(companion)) as file:
        for sentence_id, text in texts.items():
            analysis, place = file.analysis(sentence_id)
            try:
                tokenised.append(Tokenised(sentence_id, text, analysis.words_in(text)))
            except UserError as error:
                raise UserError(one_line(f"{place}: sentence {sentence_id}: {error}")) from None
    return tag(tokenised)
