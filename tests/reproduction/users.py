"""A user's folder, in which tests run `hitachi-mrp reproduce` with no access to the outside."""

import json
import os
import re
import subprocess
import sys

import psutil
import pytest
import yaml
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.files import PACKAGE

QUICK = {"bert": None, "trials": {"sdp": 1, "ucca": 1, "amr": 1}, "all": {"epochs": 2, "min_updates": 0}}


class User:
    def __init__(self, home):
        self.home, self.out = home, home / "my {run}"
        (home / "empty").mkdir(parents=True, exist_ok=True)
        self.environment = {
            "HITACHI_MRP_CACHE": "my {cache}",
            "HITACHI_MRP_MIRROR": "empty",
            "HF_HOME": str(home / "empty"),
            "HF_HUB_OFFLINE": "1",
            "XDG_CACHE_HOME": str(home / "other caches"),
            "PYTHONPATH": str(PACKAGE.parent),
            "COLUMNS": "100",
        }
        self.command = "table3"
        self.set()

    def set(self, **changes):
        (self.home / "settings.yaml").write_text(yaml.safe_dump(QUICK | changes))

    def start(self, options, **keywords):
        return subprocess.Popen(
            [sys.executable, "-m", "hitachi_mrp", *self._arguments(options)],
            cwd=self.home,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **keywords,
        )

    def run(self, options, status=0):
        process = self.start(options)
        stdout, stderr = process.communicate()
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def call(self, options):
        """Like `run`, without the seconds that a new process takes to start."""
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.home)
            result = CliRunner().invoke(
                app, self._arguments(options), env=self.environment, catch_exceptions=False
            )
        assert result.exit_code == 0, result.output
        return result

    def would_run(self, options):
        return re.findall(r"^run +(\S+)$", self.call(f"{options} --dry-run").stdout, re.MULTILINE)

    def read(self, name):
        return json.loads((self.out / name).read_text())

    def _arguments(self, options):
        common = ["--out", self.out.name, "--settings", "settings.yaml", "--jobs", "1"]
        return ["reproduce", self.command, *common, *options.split()]


def jobs_done(result):
    return re.findall(r"^\[\d+/\d+\] (\S+) done", result.stderr, re.MULTILINE)


def stamps(folder):
    """When each file was last written."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.stat().st_mtime_ns for path in files}


def printed_row(table, title):
    """From the first of the tables."""
    line = next(line for line in table.splitlines() if re.match(rf" *{re.escape(title)}  ", line))
    return re.split(r"  +", line.strip())[1:]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
