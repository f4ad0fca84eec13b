"""Data flows one way, and the wheel holds all that an installed copy needs."""

import ast
import subprocess
import sys
import zipfile
from importlib.util import resolve_name

import pytest

from hitachi_mrp.files import PACKAGE, RESOURCES

# Each may import only itself and those before it. `load` is the public entry point.
ORDER = [
    *["errors", "memory", "supervisor", "files", "digests", "code_digests"],
    *["workers", "settings", "graphs", "scoring", "text", "corpora", "nn", "encoder"],
    *["frameworks", "improved", "registry", "config", "training", "parsing", "load"],
    *["gcn_sem", "reproduction", "benchmark", "cli", "__main__"],
]
# The modules of `frameworks` that are, or that hold, networks. All others are pre- and post-processing.
NETWORKS = {"head", "biaffine", "registry", "model", "pointer", "counter", "generator", "beam", "anchors"}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


def imported(path):
    """Full names, with those that are imported inside functions."""
    package = module_name(path).rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def level(name):
    return ORDER.index(name.split(".")[1])


@pytest.fixture(scope="module")
def imports():
    paths = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})
    return [(module_name(path), name) for path in paths for name in imported(path)]


def test_a_package_imports_only_those_above_it(imports):
    own = [(module, name) for module, name in imports if name.startswith("hitachi_mrp.")]
    assert own
    assert [(module, name) for module, name in own if level(name) > level(module)] == []


def test_chainer_is_imported_in_one_place(imports):
    assert {module for module, name in imports if name.split(".")[0] == "chainer"} == {
        "hitachi_mrp.nn.backend"
    }


def import_without_chainer(modules):
    program = f"import sys; sys.modules['chainer'] = None; import {', '.join(modules)}"
    return subprocess.run([sys.executable, "-c", program], cwd=PACKAGE.parent, capture_output=True, text=True)


def test_graphs_scoring_corpora_and_codecs_import_without_chainer():
    paths = [
        path for name in ("graphs", "scoring", "corpora", "cli") for path in (PACKAGE / name).rglob("*.py")
    ]
    paths += [path for path in (PACKAGE / "frameworks").rglob("*.py") if path.stem not in NETWORKS]
    result = import_without_chainer(map(module_name, paths))
    assert result.returncode == 0, result.stderr


def test_a_network_says_that_it_needs_chainer():
    assert "Chainer is not installed" in import_without_chainer(["hitachi_mrp.nn.layers"]).stderr


def is_shipped(path):
    return path.is_file() and "__pycache__" not in path.parts


@pytest.mark.slow
def test_the_wheel_holds_the_resources_and_the_snakefile(tmp_path):
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path]
    subprocess.run([*command, PACKAGE.parent], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = [path for path in PACKAGE.rglob("*") if is_shipped(path)]
    files += [PACKAGE / path.relative_to(PACKAGE.parent) for path in RESOURCES.rglob("*") if is_shipped(path)]
    assert packed == {path.relative_to(PACKAGE.parent).as_posix() for path in files}
    assert {"hitachi_mrp/reproduction/Snakefile", "hitachi_mrp/resources/paper/table4.yaml"} <= packed
