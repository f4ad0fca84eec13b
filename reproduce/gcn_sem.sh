#!/usr/bin/env bash
# Regenerates the tables of the GCN-Sem paper. For the options, pass --help.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_environment
exec python -m hitachi_mrp reproduce gcn-sem "$@"
