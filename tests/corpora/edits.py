"""Pretends that a file of the package was edited."""

from hitachi_mrp.code_digests import code_of_module
from hitachi_mrp.corpora import converter


def edit(monkeypatch, name):
    """`name` is the end of the file's path. A file that the builders' digest misses changes nothing."""

    def edited(module):
        return {file: "" if file.endswith(name) else each for file, each in code_of_module(module).items()}

    monkeypatch.setattr(converter, "code_of_module", edited)
