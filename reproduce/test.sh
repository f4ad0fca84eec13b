#!/usr/bin/env bash
# Runs the quick tests on up to four cores. Arguments go to pytest: `-m slow` runs the slow tier.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_environment
cd "$root"
exec python -m pytest -n auto --maxprocesses 4 --dist loadfile "$@"
