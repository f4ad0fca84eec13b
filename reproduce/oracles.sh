#!/usr/bin/env bash
# Runs the tests that need AllenNLP, transformers or SuPar. Arguments go to pytest.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_oracle_environment
cd "$root"
exec python -m pytest -m oracle tests/oracles tests/benchmark "$@"
