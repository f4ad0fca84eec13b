#!/usr/bin/env bash
# Runs the quick tests. Arguments go to pytest: `-m slow` runs the slow tier.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_environment
cd "$root"
exec python -m pytest "$@"
