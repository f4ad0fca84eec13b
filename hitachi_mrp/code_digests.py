"""Digests of the code and resources that a result depends on, so that an edit makes it out of date.

A module counts by its syntax tree, so comments, docstrings and layout do not. With it count the modules that
it imports, and the data in the YAML resources that it names.
"""

import ast
import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, RESOURCES, read_text, read_yaml

Code = dict[str, str]
"""A digest for each file, by its path in the package."""

# Plumbing, pictures and the code of tables, which no result depends on.
NOT_COUNTED = (
    *("code_digests.py", "errors.py", "files.py", "memory.py", "supervisor.py", "workers.py"),
    *("graphs/drawing/", "training/curves.py"),
    *("reproduction/workflow/", "reproduction/hitachi/places.py"),
    *("reproduction/hitachi/published.py", "reproduction/hitachi/ablations/results.py"),
)
# It imports every framework, but a job runs the code of its own frameworks only.
DISPATCHER = "registry.py"


class _Source(NamedTuple):
    digest: str
    uses: frozenset[str]  # files


def digest_of_code(code: Code) -> str:
    return _digest(repr(sorted(code.items())))


def code_of_module(module: str, framework_folders: Collection[str] | None = None) -> Code:
    """`framework_folders`, such as `sdp`, are those of the frameworks that are run. By default all are."""
    return _closure(_files_of(module), framework_folders)


def code_of_class(
    kind: type, framework_folders: Collection[str] | None = None, ignored_methods: tuple[str, ...] = ()
) -> Code:
    """A class, and as much of its module as it uses. Ignored methods and arguments' types do not count."""
    *_, file = _files_of(kind.__module__)
    own = _definition(file, kind.__name__, ignored_methods)
    return _closure(own.uses, framework_folders) | {f"{file} ({kind.__name__})": own.digest}


def changed_files(before: Code, after: Code) -> str:
    names = sorted(name for name in before.keys() | after.keys() if before.get(name) != after.get(name))
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more


def _closure(files: Iterable[str], framework_folders: Collection[str] | None) -> Code:
    def is_run(file: str) -> bool:
        folder = _framework_folder_of(file)
        return framework_folders is None or folder is None or folder in framework_folders

    code: Code = {}
    waiting = list(files)
    while waiting:
        if (file := waiting.pop()) not in code and not file.startswith(NOT_COUNTED):
            code[file], uses = _source(file)
            waiting += filter(is_run, uses) if file == DISPATCHER else uses
    return dict(sorted(code.items()))


def _framework_folder_of(file: str) -> str | None:
    """`ucca` for the files of `frameworks/ucca/`, and for `improved/ucca.py` and `improved/ucca_model.py`."""
    found = re.fullmatch(r"(?:frameworks|improved)/(\w+?)(?:/.+|(?:_model)?\.py)", file)
    return found[1] if found and f"frameworks/{found[1]}/__init__.py" in _modules() else None


@cache
def _source(file: str) -> _Source:
    """A file is read once, as a module is imported once."""
    if file.endswith(".yaml"):
        return _Source(_digest(repr(read_yaml(RESOURCES.parent / file))), frozenset())
    return _summary(file, _statements(file), lambda _: True)


@cache
def _definition(file: str, name: str, ignored_methods: tuple[str, ...]) -> _Source:
    statements, names, used = _statements(file), {name}, []
    for each in statements:
        if isinstance(each, ast.ClassDef):
            each.body = [part for part in each.body if getattr(part, "name", None) not in ignored_methods]
    while found := [each for each in statements if each not in used and names & _defined_by(each)]:
        used += found
        nodes = [node for each in found for node in ast.walk(each)]
        of_arguments = {inner for node in nodes if isinstance(node, ast.arg) for inner in ast.walk(node)}
        names |= {node.id for node in nodes if isinstance(node, ast.Name) and node not in of_arguments}
    definitions = [each for each in statements if each in used]
    imports = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
    imported = _summary(file, imports, names.__contains__).uses
    own = _summary(file, definitions, lambda _: True)
    return _Source(own.digest, own.uses | imported)


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


def _statements(file: str) -> list[ast.stmt]:
    try:
        return ast.parse(read_text(PACKAGE / file)).body
    except SyntaxError as error:
        raise UserError(f"{PACKAGE / file}, line {error.lineno}: {error.msg}") from None


def _summary(file: str, statements: Sequence[ast.stmt], is_used: Callable[[str], bool]) -> _Source:
    """`is_used` says which imported names count."""
    tree, uses = ast.Module(list(statements), []), set[str]()
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [each for each in body if not _is_docstring(each)]
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                if is_used(alias.asname or alias.name.partition(".")[0]):
                    uses.update(_files_of(".".join([*_imported_from(file, node), alias.name])))
        elif isinstance(node, ast.Constant) and str(node.value).endswith(".yaml"):
            uses.update(_resource(str(node.value)))
    return _Source(_digest(_spelt(tree)), frozenset(uses))


def _spelt(node: object) -> str:
    """A syntax tree as text. Unlike `ast.dump`, it is the same in every version of Python."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, ast.JoinedStr):
        return "f" + _spelt([part for part in node.values if getattr(part, "value", None) != ""])
    if isinstance(node, ast.AST):
        fields = (f"{name}={_spelt(value)}" for name, value in ast.iter_fields(node) if value)
        return f"{type(node).__name__}({','.join(fields)})"
    return f"[{','.join(map(_spelt, node))}]" if isinstance(node, list) else repr(node)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _imported_from(file: str, node: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(node, ast.Import):
        return []
    above = (PACKAGE.name, *Path(file).parts)[: -node.level] if node.level else ()
    return [*above, *filter(None, [node.module])]


def _files_of(name: str) -> list[str]:
    """The files that importing a dotted name runs, outermost first. The package's own only loads parsers."""
    top, *parts = name.split(".")
    stems = ["/".join(parts[: count + 1]) for count in range(len(parts))] if top == PACKAGE.name else []
    return [file for stem in stems for file in (f"{stem}/__init__.py", f"{stem}.py") if file in _modules()]


@cache
def _modules() -> frozenset[str]:
    return frozenset(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def _resource(name: str) -> Iterator[str]:
    if not Path(name).is_absolute() and (RESOURCES / name).is_file():
        yield f"resources/{name}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
