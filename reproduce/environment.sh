# Sourced by the other scripts. Its functions build a virtual environment when it is missing or out of date.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"

# install VENV REQUIREMENTS [PIP OPTION]...
install() {
  local venv="$root/$1" requirements="$2" wanted stamp
  stamp="$venv/$requirements.installed"
  wanted="$(cd "$root" && pwd && cat "$requirements" pyproject.toml)"
  [[ -f "$stamp" && "$(cat "$stamp")" == "$wanted" ]] && return
  echo "Installing $requirements into $venv. This takes a few minutes, once." >&2
  if [[ ! -x "$venv/bin/pip" ]]; then
    "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Set PYTHON to Python 3.11 or later.")'
    "${PYTHON:-python3}" -m venv "$venv"
  fi
  (cd "$root" && "$venv/bin/python" -m pip install --quiet "${@:3}" -r "$requirements" >&2)
  echo "$wanted" >"$stamp"
}

use_environment() {
  install .venv requirements.txt
  export PATH="$root/.venv/bin:$PATH"
}

# PyTorch gets an environment of its own: where it is installed, spaCy imports it and starts seconds later.
use_oracle_environment() {
  install .venv-oracles requirements.txt
  install .venv-oracles requirements-oracles.txt
  install .venv-oracles requirements-oracles-no-deps.txt --no-deps
  export PATH="$root/.venv-oracles/bin:$PATH"
}
