"""What release 0.1.0 stored. README.md says what each file is."""

import tarfile
from pathlib import Path

RELEASED = Path(__file__).parent


def unpacked(name, folder):
    with tarfile.open(RELEASED / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
