#!/usr/bin/env bash
# Regenerates Table 1. For the options, pass --help.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_environment
exec python -m hitachi_mrp reproduce table1 "$@"
