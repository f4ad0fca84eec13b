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
    *["gcn_sem", "spacy_component", "reproduction", "benchmark", "cli", "__main__"],
]
# Likewise inside `reproduction`.
REPRODUCTION = ["__init__", "workflow", "report", "protocol", "hitachi", "gcn_sem", "improved", "driver"]
# The networks among the modules of `frameworks` and `improved`. All others are pre- and post-processing.
NETWORKS = {"head", "biaffine", "model", "generator", "beam", "anchors", "parents", "projection"}
NETWORKS |= {"ucca_model", "amr_model"}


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


def backward_imports(imports, package, order):
    """The imports within a package that go against the order of its parts."""

    def level(name):
        return order.index(name.removeprefix(f"{package}.").split(".")[0])

    own = [pair for pair in imports if all(name.startswith(f"{package}.") for name in pair)]
    assert own
    return [(module, name) for module, name in own if level(name) > level(module)]


@pytest.fixture(scope="module")
def imports():
    paths = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})
    return [(module_name(path), name) for path in paths for name in imported(path)]


def test_a_package_imports_only_those_above_it(imports):
    assert backward_imports(imports, "hitachi_mrp", ORDER) == []


def test_a_part_of_reproduction_imports_only_those_above_it(imports):
    assert backward_imports(imports, "hitachi_mrp.reproduction", REPRODUCTION) == []


def test_the_workflow_and_the_driver_know_no_corpus_and_no_paper(imports):
    general = tuple(f"hitachi_mrp.reproduction.{name}" for name in ("workflow", "protocol", "driver"))
    specific = ("corpora", "gcn_sem", "reproduction.hitachi", "reproduction.gcn_sem")
    used = {name.removeprefix("hitachi_mrp.") for module, name in imports if module.startswith(general)}
    assert [name for name in used if name.startswith(specific)] == []


def test_chainer_is_imported_in_one_place(imports):
    assert {module for module, name in imports if name.split(".")[0] == "chainer"} == {
        "hitachi_mrp.nn.backend"
    }


def import_without_chainer(modules):
    program = f"import sys; sys.modules['chainer'] = None; import {', '.join(modules)}"
    return subprocess.run([sys.executable, "-c", program], cwd=PACKAGE.parent, capture_output=True, text=True)


def test_graphs_scoring_corpora_and_codecs_import_without_chainer():
    paths = [
        path
        for name in ("graphs", "scoring", "text", "corpora", "cli")
        for path in (PACKAGE / name).rglob("*.py")
    ]
    paths += [
        path
        for name in ("frameworks", "improved")
        for path in (PACKAGE / name).rglob("*.py")
        if path.stem not in NETWORKS
    ]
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
    assert {
        "hitachi_mrp/reproduction/workflow/Snakefile",
        "hitachi_mrp/resources/paper/table4.yaml",
    } <= packed
