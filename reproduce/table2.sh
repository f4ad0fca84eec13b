#!/usr/bin/env bash
# Regenerates Table 2. For the options, pass --help.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_environment
exec python -m hitachi_mrp reproduce table2 "$@"
