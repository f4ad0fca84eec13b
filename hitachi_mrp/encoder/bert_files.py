"""A BERT model's configuration, tokenizer and weights, found in a folder or on the Hugging Face hub."""

import json
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, PositiveInt, field_validator, model_validator
from tokenizers import BertWordPieceTokenizer, Tokenizer

from hitachi_mrp.digests import digest_of
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.files import cache_folder, made_once, read_json, read_model, read_text
from hitachi_mrp.memory import raise_lack_of_memory

HUB_TIMEOUT = 10  # seconds

# Or its requests would describe the user's software. The library reads this when it is imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


class BertFiles(NamedTuple):
    config: Path
    tokenizer: Path
    weights: Path


NAMES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
VOCABULARY, TOKENIZER_CONFIG = "vocab.txt", "tokenizer_config.json"  # what older BERTs have for a tokenizer

Fetch = Callable[[str], Path | None]
"""Gives a model's file by its name, or None if the model has no such file."""


class Spelling(NamedTuple):
    """A kind of model's special pieces, and what its tokenizer expects before a word."""

    start: str
    end: str
    unknown: str
    prefix: str


SPELLINGS = {
    "bert": Spelling("[CLS]", "[SEP]", "[UNK]", ""),
    "roberta": Spelling("<s>", "</s>", "<unk>", " "),
}


class BertConfig(BaseModel):
    """The keys of `config.json` that affect the features."""

    model_type: str = "bert"
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: Literal[False] = False
    vocab_size: PositiveInt
    type_vocab_size: PositiveInt
    max_position_embeddings: PositiveInt
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_attention_heads: PositiveInt
    num_hidden_layers: PositiveInt
    layer_norm_eps: float = 1e-12
    pad_token_id: int | None = 1

    @property
    def first_position(self) -> int:
        """RoBERTa numbers its positions from just after the padding's id."""
        return (self.pad_token_id or 0) + 1 if self.model_type == "roberta" else 0

    @property
    def longest_input(self) -> int:
        return self.max_position_embeddings - self.first_position

    @field_validator("model_type")
    @classmethod
    def _is_supported(cls, model_type: str) -> str:
        if model_type not in SPELLINGS:
            raise ValueError(f"{model_type} is not supported, only {' and '.join(SPELLINGS)}")
        return model_type

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.hidden_size % self.num_attention_heads:
            raise ValueError("hidden_size is not a multiple of num_attention_heads")
        if self.longest_input < 4:
            raise ValueError("max_position_embeddings leaves no room for a sentence")
        return self


class _WordPieceOptions(BaseModel):
    """The keys of `tokenizer_config.json` that affect the word pieces."""

    tokenizer_class: Literal["BertTokenizer", "BertTokenizerFast"] | None = None
    do_basic_tokenize: Literal[True] = True
    do_lower_case: bool | None = None
    strip_accents: bool | None = None
    tokenize_chinese_chars: bool = True


def find_bert(name_or_folder: str) -> BertFiles:
    """Find or download a model's files. `name@revision` pins it, and `:8` then keeps the first eight layers.

    `UnavailableError` means that the model cannot be reached. One that is there but unfit is a `UserError`.
    """
    folder = Path(name_or_folder).expanduser()
    if folder.is_dir():
        return _gather(str(folder), lambda name: folder / name if (folder / name).is_file() else None)
    if folder.is_absolute() or name_or_folder.startswith("."):
        raise UnavailableError(f"there is no BERT folder {folder}")
    cut = re.fullmatch(r"(.+):([0-9]+)", name_or_folder)
    if cut and Path(cut[1]).expanduser().is_dir():
        files = find_bert(cut[1])
        return files._replace(config=_first_layers(files.config, int(cut[2])))
    model, layers = (cut[1], int(cut[2])) if cut else (name_or_folder, None)
    return _gather(model, partial(_from_hub, model), layers, downloads=True)


def read_tokenizer(path: Path, config: BertConfig) -> Tokenizer:
    text = read_text(path)
    try:
        tokenizer = Tokenizer.from_str(text)
    except Exception as error:  # the library has no narrower class
        raise UserError(f"{path} is not a tokenizer: {error}") from None
    if tokenizer.get_vocab_size() > config.vocab_size:
        raise UserError(f"{path} has more word pieces than the model's {config.vocab_size}")
    spelling = SPELLINGS[config.model_type]
    for piece in (spelling.start, spelling.end, spelling.unknown):
        if tokenizer.token_to_id(piece) is None:
            raise UserError(f"{path} is not a {config.model_type} tokenizer: it has no {piece}")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a "[SEP]" in the text is only text
    return tokenizer


def _gather(model: str, fetch: Fetch, layers: int | None = None, downloads: bool = False) -> BertFiles:
    """The weights come last, so that an unfit model is refused before they are downloaded."""

    def needed(name: str, path: Path | None) -> Path:
        if path is None:
            raise UserError(f"cannot use {model} as the encoder: it has no {name}")
        return path

    config_file = needed(CONFIG, fetch(CONFIG))
    try:
        config = read_model(config_file, BertConfig)
    except UserError as error:
        raise UserError(f"cannot use {model} as the encoder: {error}") from None
    if layers is not None:
        config_file = _first_layers(config_file, layers)
    tokenizer = fetch(TOKENIZER)
    if tokenizer is None and config.model_type == "bert" and (vocabulary := fetch(VOCABULARY)):
        tokenizer = _word_piece_tokenizer(vocabulary, fetch(TOKENIZER_CONFIG))
    tokenizer = needed(TOKENIZER, tokenizer)
    if downloads:
        read_tokenizer(tokenizer, config)
    return BertFiles(config_file, tokenizer, needed(WEIGHTS, fetch(WEIGHTS)))


def _word_piece_tokenizer(vocabulary: Path, settings: Path | None) -> Path:
    """A `tokenizer.json` for a BERT that has only `vocab.txt`, so that it is stored like any other."""
    options = read_model(settings, _WordPieceOptions) if settings else _WordPieceOptions()
    pieces = read_text(vocabulary).removesuffix("\n").split("\n")
    if options.do_lower_case is None:  # a cased model has capitals outside its special pieces
        options.do_lower_case = not any(re.fullmatch("[A-Z][A-Za-z]*", piece) for piece in pieces)

    def write(draft: Path) -> None:
        try:
            tokenizer = BertWordPieceTokenizer(
                {piece: index for index, piece in enumerate(pieces)},
                lowercase=bool(options.do_lower_case),
                strip_accents=options.strip_accents,
                handle_chinese_chars=options.tokenize_chinese_chars,
            )
        except TypeError as error:  # a special piece is missing
            raise UserError(f"{vocabulary} is not a BERT's vocabulary: {error}") from None
        draft.write_text(tokenizer.to_str(), encoding="utf-8")

    return made_once(cache_folder() / "bert" / f"{digest_of([pieces, options.model_dump()])}.json", write)


def _first_layers(config_file: Path, count: int) -> Path:
    """Write a configuration with fewer layers, so that a model folder holds it like any other BERT's."""
    config = read_json(config_file)
    layers = config.get("num_hidden_layers", 0)
    if not 1 <= count <= layers:
        raise UserError(f"cannot keep {count} layers of a BERT that has {layers}")
    text = json.dumps(config | {"num_hidden_layers": count}, indent=1)
    path = cache_folder() / "bert" / f"{digest_of([text])}.json"
    return made_once(path, lambda draft: draft.write_text(text, encoding="utf-8"))


def _from_hub(model: str, name: str) -> Path | None:
    import huggingface_hub
    from huggingface_hub.errors import HfHubHTTPError

    repository, _, pinned = model.partition("@")
    revision = pinned or None
    in_cache = partial(huggingface_hub.try_to_load_from_cache, repository, revision=revision)
    try:
        if isinstance(cached := in_cache(name), str):
            return Path(cached)
        # Kept so that a BERT with only `vocab.txt` needs no network, and never changes its tokenizer.
        absent = cache_folder() / "bert" / f"{digest_of([model, name])}.absent"
        if absent.exists() and isinstance(in_cache(VOCABULARY), str):
            return None
        try:
            # With no network this fails at once, where a download would keep retrying.
            address = huggingface_hub.hf_hub_url(repository, name, revision=revision)
            huggingface_hub.get_hf_file_metadata(address, timeout=HUB_TIMEOUT)
        except HfHubHTTPError as error:
            if name == CONFIG or error.response.status_code != HTTPStatus.NOT_FOUND:
                raise
            if name in (TOKENIZER, TOKENIZER_CONFIG):
                made_once(absent, Path.touch)
            return None
        if name == WEIGHTS:
            print(f"Downloading {repository}, once. This can take some minutes.", file=sys.stderr)
        return Path(huggingface_hub.hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # the hub lets through the errors of whichever HTTP library it uses
        raise_lack_of_memory(error)
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise UnavailableError(f"cannot get {model} from the Hugging Face hub: {cause}") from None
