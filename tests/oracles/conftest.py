import importlib
import importlib.util
import sys
import types
from unittest.mock import MagicMock

import pytest

# Only the ELMo arithmetic and its character mapping are loaded for real. The rest of AllenNLP, its
# configuration and data pipeline, needs packages that do not install on today's Python.
PACKAGES = ["", ".modules", ".nn", ".data", ".data.token_indexers"]
UNUSED = [
    *[".common", ".common.checks", ".common.file_utils", ".common.util", ".nn.initializers"],
    *[".data.batch", ".data.fields", ".data.instance", ".data.vocabulary"],
    *[".data.tokenizers", ".data.tokenizers.token_class", ".data.token_indexers.token_indexer"],
]


@pytest.fixture(scope="session")
def allennlp_elmo():
    """The module `allennlp.modules.elmo`."""
    found = importlib.util.find_spec("allennlp")
    assert found, "run: pip install --no-deps -r requirements-oracles-no-deps.txt"
    (root,) = found.submodule_search_locations
    modules = {name: MagicMock() for name in UNUSED}
    modules[".common"].FromParams = type("FromParams", (), {})
    modules[".common.checks"].ConfigurationError = ValueError
    modules[".common.file_utils"].cached_path = str
    for name in PACKAGES:
        modules[name] = types.ModuleType(f"allennlp{name}")
        modules[name].__path__ = [root + name.replace(".", "/")]
    with pytest.MonkeyPatch.context() as patch:
        for name, module in modules.items():
            patch.setitem(sys.modules, f"allennlp{name}", module)
        yield importlib.import_module("allennlp.modules.elmo")
