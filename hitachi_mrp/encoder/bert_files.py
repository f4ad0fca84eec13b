"""Finds the files of the BERT model of section 3.1, in a folder or on the Hugging Face hub."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from hitachi_mrp.encoder.storage import digest_of, made_once
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.files import cache_folder, read_json

HUB_TIMEOUT = 10  # seconds

# Or its requests would describe the user's software. The library reads this when it is imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


class BertFiles(NamedTuple):
    config: Path
    tokenizer: Path
    weights: Path


NAMES = ("config.json", "tokenizer.json", "model.safetensors")


def find_bert(name_or_folder: str) -> BertFiles:
    """`:8` after a name on the hub keeps only the model's first eight layers."""
    folder = Path(name_or_folder).expanduser()
    if folder.is_dir():
        if missing := [name for name in NAMES if not (folder / name).is_file()]:
            raise UnavailableError(f"{folder} is not a BERT folder: it has no {', '.join(missing)}")
        return BertFiles(*(folder / name for name in NAMES))
    if folder.is_absolute() or name_or_folder.startswith("."):
        raise UnavailableError(f"there is no BERT folder {folder}")
    if cut := re.fullmatch(r"(.+):([0-9]+)", name_or_folder):
        return _first_layers(find_bert(cut[1]), int(cut[2]))
    try:
        return BertFiles(*(_from_hub(name_or_folder, name) for name in NAMES))
    except Exception as error:  # the hub lets through the errors of whichever HTTP library it uses
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise UnavailableError(f"cannot get {name_or_folder} from the Hugging Face hub: {cause}") from None


def _first_layers(files: BertFiles, count: int) -> BertFiles:
    """With a configuration of its own, so that a model folder holds the cut like any other BERT."""
    config = read_json(files.config)
    layers = config.get("num_hidden_layers", 0)
    if not 1 <= count <= layers:
        raise UserError(f"cannot keep {count} layers of a BERT that has {layers}")
    text = json.dumps(config | {"num_hidden_layers": count}, indent=1)
    path = cache_folder() / "bert" / f"{digest_of([text])}.json"
    return files._replace(config=made_once(path, lambda draft: draft.write_text(text, encoding="utf-8")))


def _from_hub(model: str, name: str) -> Path:
    import huggingface_hub

    cached = huggingface_hub.try_to_load_from_cache(model, name)
    if isinstance(cached, str):
        return Path(cached)
    # With no network this fails at once, where a download would keep retrying.
    huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(model, name), timeout=HUB_TIMEOUT)
    return Path(huggingface_hub.hf_hub_download(model, name))
