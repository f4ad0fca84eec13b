#!/usr/bin/env bash
# Times training, parsing and BERT beside the peers. For the options, pass --help.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_oracle_environment
exec python -m hitachi_mrp benchmark "$@"
