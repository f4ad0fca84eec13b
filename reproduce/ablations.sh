#!/usr/bin/env bash
# Runs the ablations. For the options, pass --help.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_environment
exec python -m hitachi_mrp reproduce ablations "$@"
