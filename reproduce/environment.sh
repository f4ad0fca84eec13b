# Sourced by the other scripts. Builds .venv if it is missing or out of date, and puts it on the PATH.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
venv="$root/.venv"

install_requirements() {
  local wanted stamp="$venv/$1.installed"
  wanted="$(cd "$root" && pwd && cat "$1" pyproject.toml)"
  [[ -f "$stamp" && "$(cat "$stamp")" == "$wanted" ]] && return
  echo "Installing $1 into $venv" >&2
  [[ -x "$venv/bin/pip" ]] || "${PYTHON:-python3}" -m venv "$venv"
  (cd "$root" && "$venv/bin/python" -m pip install --quiet -r "$1" >&2)
  echo "$wanted" >"$stamp"
}

install_requirements requirements.txt
export PATH="$venv/bin:$PATH"
