#!/usr/bin/env bash
# Checks the GPU path in under ten minutes, and writes gpu-check.json. For the options, pass --help.
# It uses no network, so it installs nothing: it takes the first environment that has CuPy.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
export PYTHONPATH="$root${PYTHONPATH:+:$PYTHONPATH}"
chosen=""
for python in "$root/.venv-oracles/bin/python" "$root/.venv/bin/python" "${PYTHON:-python3}"; do
  has() { "$python" -c "import $1" 2>/dev/null; }
  # An environment from before an upgrade may lack a dependency.
  has hitachi_mrp.benchmark.gpu_check || continue
  [[ -n "$chosen" ]] || chosen="$python"
  if has cupy; then
    chosen="$python"
    break
  fi
done
if [[ -z "$chosen" ]]; then
  echo "error: nothing is installed yet. Run bash reproduce/table3.sh, and then install requirements-gpu.txt." >&2
  exit 1
fi
exec "$chosen" -m hitachi_mrp gpu-check "$@"
