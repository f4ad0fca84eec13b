#!/usr/bin/env bash
# Trains and scores our best parser, which takes hours. For the options, pass --help.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_environment
install .venv requirements-mpi.txt
exec python -m hitachi_mrp reproduce improved "$@"
