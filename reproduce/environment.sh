# Sourced by the other scripts. Its functions build a virtual environment when it is missing or out of date.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"

pythons=(3.11 3.12 3.13) # the range of pyproject.toml

is_supported() {
  local version
  version="$("$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null)" &&
    [[ " ${pythons[*]} " == *" $version "* ]]
}

# Prints $PYTHON, or else the first supported interpreter that is on the PATH or that pyenv or uv has installed.
find_python() {
  local range="Python ${pythons[0]} to ${pythons[*]: -1}" candidates version candidate
  if [[ -n "${PYTHON:-}" ]]; then
    is_supported "$PYTHON" && echo "$PYTHON" && return
    echo "error: PYTHON is $PYTHON, which is not $range." >&2
    return 1
  fi
  candidates=(python3 "${pythons[@]/#/python}" python)
  for version in "${pythons[@]}"; do
    candidates+=("${PYENV_ROOT:-${HOME:-}/.pyenv}/versions/$version".*/bin/python3)
    candidates+=("${UV_PYTHON_INSTALL_DIR:-${HOME:-}/.local/share/uv/python}/cpython-$version".*/bin/python3)
  done
  for candidate in "${candidates[@]}"; do
    is_supported "$candidate" && echo "$candidate" && return
  done
  echo "error: this needs $range. Install Python ${pythons[*]: -1}, or set PYTHON to its path." >&2
  return 1
}

# install VENV REQUIREMENTS [PIP OPTION]...
install() {
  local venv="$root/$1" requirements="$2" wanted stamp python
  stamp="$venv/$requirements.installed"
  wanted="$(cd "$root" && pwd && cat "$requirements" pyproject.toml)"
  [[ -f "$stamp" && "$(cat "$stamp")" == "$wanted" ]] && return
  # An attempt under another Python leaves an environment in which nothing can be installed.
  if [[ ! -x "$venv/bin/pip" ]] || ! is_supported "$venv/bin/python"; then
    python="$(find_python)"
    "$python" -m venv --clear "$venv"
  fi
  echo "Installing $requirements into $venv. This takes a few minutes, once." >&2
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
