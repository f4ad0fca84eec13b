"""Where the package keeps its files, and how it reads and writes them.

Every output goes through `replacing`, or `replacing_folder` on top of it, and so appears whole or not at all.
"""

import json
import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import platformdirs
from filelock import FileLock
from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from hitachi_mrp.errors import UserError, first_problem, lack_of_room

if TYPE_CHECKING:
    from pydantic import BaseModel

_Model = TypeVar("_Model", bound="BaseModel")

PACKAGE = Path(__file__).absolute().parent
# A wheel has them inside the package, and a checkout beside it.
RESOURCES = (PACKAGE if (PACKAGE / "resources" / "paper").is_dir() else PACKAGE.parent) / "resources"

_LOCK, _SET_ASIDE = "lock", "old"


def cache_folder() -> Path:
    chosen = os.environ.get("HITACHI_MRP_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("hitachi-mrp")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


class _UniqueKeyComposer(Composer):
    """Beside a merge key, ruamel.yaml would keep only the last of two equal keys, and say nothing."""

    def compose_mapping_node(self, anchor: Any) -> Any:
        node = super().compose_mapping_node(anchor)
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                raise MarkedYAMLError(problem=f"`{key.value}` comes twice", problem_mark=key.start_mark)
            seen.append(key.value)
        return node


def read_yaml(path: Path) -> Any:
    """Read YAML 1.2, in which `010` is ten and `off` is a word."""
    reader = YAML(typ="safe", pure=True)  # the parser in C refuses the colon in `{bert: name:4}`
    reader.Composer = _UniqueKeyComposer
    try:
        return reader.load(read_text(path))
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, [error.context, error.problem]))
        raise UserError(f"{path}{line}: bad YAML: {cause}") from None
    except (YAMLError, ValueError) as error:
        raise UserError(f"{path}: bad YAML: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise UserError(f"{path}: bad YAML: it is nested too deeply") from None


def read_resource(name: str) -> Any:
    """Read a YAML file of `resources/`. Commands do so as they start, so it takes the parser in C."""
    return YAML(typ="safe").load(read_text(RESOURCES / name))


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise UserError(f"{path} is not JSON: {error}") from None
    except RecursionError:
        raise UserError(f"{path} is nested too deeply") from None


def read_model(path: Path, model: type[_Model]) -> _Model:
    from pydantic import ValidationError  # slow to import, and most commands do without it

    try:
        return model.model_validate(read_json(path))
    except ValidationError as error:
        raise UserError(f"{path}: {first_problem(error)}") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def json_text(value: Any) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


def write_json(path: Path, value: Any) -> None:
    write_text(path, json_text(value))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path that atomically becomes `path` if the block succeeds.

    The draft takes over the permissions of what it replaces, and never replaces what is read-only.
    Writers of one path take turns, and each clears away what a killed one left.
    """
    require_writable(path)
    scratch = beside(path, "draft")
    try:
        with locked_folder(scratch, _LOCK):
            _tidy(scratch, path)
            try:
                # A new name each time, as a program that a killed writer started may still be at work.
                draft = Path(tempfile.mkdtemp(dir=scratch), path.name)
                yield draft
                keep_permissions(path, draft)
                if draft.is_dir() and path.is_dir():
                    path.rename(scratch / _SET_ASIDE)  # deleting it in place could leave half of it
                draft.replace(path)
            finally:
                _tidy(scratch, path)
    except (OSError, RuntimeError) as error:  # h5py follows a failed write with a RuntimeError
        if number := lack_of_room(error):
            raise OSError(number, os.strerror(number), str(path)) from None
        raise


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `path`, as in `replacing`."""
    with replacing(path) as draft:
        draft.mkdir()
        yield draft


def discard_drafts(path: Path) -> None:
    """Clear away what a killed writer of `path` left, for a caller that may never write it again."""
    if (scratch := beside(path, "draft")).exists():
        with locked_folder(scratch, _LOCK):
            _tidy(scratch, path)


def _tidy(scratch: Path, path: Path) -> None:
    """Remove the drafts. A folder that was set aside goes back, unless a new one has taken its place."""
    if (old := scratch / _SET_ASIDE).exists():
        old.rename(Path(tempfile.mkdtemp(dir=scratch), _SET_ASIDE) if path.exists() else path)
    for entry in scratch.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry, ignore_errors=True)
        elif entry.name != _LOCK:
            entry.unlink()


def made_once(path: Path, make: Callable[[Path], object]) -> Path:
    """Return `path`, after `make` has written it if it is missing. Other processes wait for the first one."""
    if path.exists():
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{path.name}.lock")):
            if not path.exists():
                with replacing(path) as draft:
                    make(draft)
    except OSError as error:
        raise UserError(f"cannot make {path}: {error}") from None
    return path


def beside(path: Path, purpose: str) -> Path:
    """The hidden neighbour `.<name>.<purpose>` of a file or folder."""
    return path.with_name(f".{path.name}.{purpose}")


@contextmanager
def locked_folder(folder: Path, lock_name: str, wait: bool = True) -> Iterator[None]:
    """Make and lock a working folder, and remove it if it ends empty. The lock dies with the process.

    Without `wait`, a folder that is already locked raises `TimeoutError`.
    """
    lock_file = folder / lock_name

    def check_still_there(descriptor: int) -> None:
        if not os.path.samestat(os.fstat(descriptor), lock_file.stat()):
            raise FileNotFoundError

    lock = FileLock(lock_file, blocking=wait, on_acquired=check_still_there)
    folder.parent.mkdir(parents=True, exist_ok=True)
    for attempts_left in reversed(range(100)):
        try:
            folder.mkdir(exist_ok=True)
            lock.acquire()
            break
        except (FileNotFoundError, FileExistsError):  # the previous holder has just removed the folder
            if not attempts_left:
                raise
    try:
        yield
    finally:
        with suppress(OSError):
            lock_file.unlink()
        lock.release()
        with suppress(OSError):  # it holds files, or the next holder is in it already
            folder.rmdir()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a full disk, or any other `OSError`, as one line that names `path`."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise UserError(f"cannot write {path}: {cause}") from None


def require_writable(*paths: Path) -> None:
    """Refuse read-only paths.

    A rename would replace a read-only file too. Root may write anything, so the mode itself is read.
    """
    for path in paths:
        with suppress(FileNotFoundError, NotADirectoryError):
            if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
                raise UserError(f"cannot write {path}: it is read-only")


def keep_permissions(old: Path, new: Path) -> None:
    """Give `new` the mode of `old`, if that exists, and its group and owner where the user may."""
    with suppress(FileNotFoundError):
        status = old.stat()
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
        if new.stat().st_mode != status.st_mode:  # some file systems have one mode, and refuse any chmod
            new.chmod(stat.S_IMODE(status.st_mode))


def require_room(path: Path, size: int) -> None:
    """Fail at once, and not hours later, if the disk cannot take `size` bytes at `path`."""
    free = shutil.disk_usage(next(parent for parent in path.parents if parent.exists())).free
    if size > free:
        raise UserError(
            f"{cache_folder()} has {free / 1e9:.1f} GB free, but {size / 1e9:.1f} GB are needed. "
            "Make room, or set HITACHI_MRP_CACHE to another folder."
        )


def link_or_copy(source: str | Path, target: str | Path) -> None:
    """A hard link is as good as a copy for a file that is replaced whole, and never changed in place."""
    try:
        os.link(Path(source).resolve(), target)
    except OSError:  # another file system, or another user's file
        shutil.copy2(source, target)
