import pytest

from hitachi_mrp import code_digests
from hitachi_mrp.code_digests import code_of_class, code_of_module
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.errors import UserError
from hitachi_mrp.registry import folders_of
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.hitachi.steps import BuildCorpus, Train

FILES = {
    "model.py": '''"""A model."""\nfrom hitachi_mrp.nn import layers\n\n'''
    """def f():\n    from . import late\n    return "rules.yaml"\n""",
    "nn/__init__.py": "",
    "nn/layers.py": "def relu(x):\n    return max(x, 0)  # why\n",
    "late.py": "A = 1\n",
    "table.py": "B = 1\n",
    "resources/rules.yaml": "a: 1  # why\n",
}


@pytest.fixture
def code(tmp_path, monkeypatch):
    """The code of a small package's model, with one edit."""
    package = tmp_path / "hitachi_mrp"
    monkeypatch.setattr(code_digests, "PACKAGE", package)
    monkeypatch.setattr(code_digests, "RESOURCES", package / "resources")
    for name in ("_source", "_modules"):
        monkeypatch.setattr(code_digests, name, getattr(code_digests, name).__wrapped__)

    def code(file="", old="", new=""):
        for name, text in FILES.items():
            assert name != file or old in text
            (package / name).parent.mkdir(parents=True, exist_ok=True)
            (package / name).write_text(text.replace(old, new) if name == file else text)
        return code_of_module("hitachi_mrp.model")

    return code


@pytest.mark.parametrize(
    ("file", "old", "new", "counts"),
    [
        ("nn/layers.py", "max", "min", True),
        ("nn/__init__.py", "", "SETTING = 1", True),
        ("late.py", "1", "2", True),
        ("resources/rules.yaml", "1", "2", True),
        ("nn/layers.py", "# why", "# and how", False),
        ("nn/layers.py", "(x):\n", '(\n    x,\n):\n    """A docstring."""\n', False),
        ("model.py", "A model", "The model", False),
        ("resources/rules.yaml", "why", "how", False),
        ("table.py", "1", "2", False),
    ],
)
def test_only_what_can_change_a_result_counts(code, file, old, new, counts):
    assert code_digests.changed_files(code(), code(file, old, new)) == (file if counts else "")


def test_a_syntax_error_is_named(code):
    with pytest.raises(UserError, match=r"late\.py, line 1"):
        code("late.py", "1", "(")


def test_a_job_has_the_code_of_its_own_frameworks():
    dm, eds = (code_of_class(Train, folders_of([name])) for name in ("dm", "eds"))
    assert {"nn/layers.py", "frameworks/sdp/model.py", "frameworks/amr/recogniser.py"} <= dm.keys()
    assert {"frameworks/amr/beam.py", "frameworks/eds/model.py", "resources/eds_rules.yaml"}.isdisjoint(dm)
    assert {"frameworks/sdp/model.py", "frameworks/eds/model.py", "resources/eds_rules.yaml"} <= eds.keys()
    assert "improved/sdp.py" in dm and {"improved/eds.py", "improved/ucca_model.py"}.isdisjoint(dm)
    corpus = code_of_class(BuildCorpus)
    assert "resources/derived_psd.yaml" in corpus and "nn/layers.py" not in corpus


def test_every_module_of_the_networks_counts_and_none_of_the_reports():
    code, package = Plan(Experiment("demo", "paper", Recipe.resolve())).code(), code_digests.PACKAGE
    for folder in ("nn", "encoder", "frameworks"):
        assert {str(path.relative_to(package)) for path in (package / folder).rglob("*.py")} <= code.keys()
    reports = (
        "reproduction/report/",
        "reproduction/hitachi/table",
        "reproduction/workflow/",
        "reproduction/hitachi/audit/",
        "cli/",
        "resources/paper/",
    )
    assert [file for file in code if file.startswith(reports)] == []


def test_the_files_that_are_treated_apart_exist():
    named = (*code_digests.NOT_COUNTED, code_digests.DISPATCHER)
    assert [file for file in named if not (code_digests.PACKAGE / file).exists()] == []
