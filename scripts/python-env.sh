#!/usr/bin/env bash
# Makes build/venv, in which the Python module is built and tested. It sees the packages of the
# given interpreter, so a PyTorch that is already there is not downloaded again.
# Usage: scripts/python-env.sh PYTHON
set -euo pipefail
cd "$(dirname "$0")/.."

python=${1:?usage: $0 PYTHON}
venv=build/venv
requirements=scripts/python-requirements.txt
# PyPI's build brings several gigabytes of GPU libraries.
torch_index=${TORCH_INDEX-https://download.pytorch.org/whl/cpu}

say() { echo "setup: $*" >&2; }
install() { $venv/bin/python -m pip install --quiet --disable-pip-version-check "$@"; }
has_torch() {
  $venv/bin/python -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("torch"))'
}

wanted=$("$python" -c 'import sys; print(sys.executable, sys.version)' && cat $requirements)
[[ $wanted != "$(cat $venv/made-from 2>/dev/null)" ]] || exit 0

say "installing into $venv: $(grep -v '^#' $requirements | xargs)"
"$python" -m venv --clear $venv
# Not --system-site-packages, which would pass over an interpreter that is itself in a venv.
"$python" -c 'import site; print(*site.getsitepackages(), sep="\n")' \
  >"$($venv/bin/python -c 'import site; print(site.getsitepackages()[0])')/inherited.pth"
install -r $requirements

if ! has_torch && [[ -n $torch_index ]]; then
  say "installing PyTorch for CPUs from $torch_index"
  install --timeout 10 --retries 0 --index-url "$torch_index" torch || true
fi
has_torch || say "no PyTorch, so its tests will be skipped; PYTHON= can name a Python that has it"
echo "$wanted" >$venv/made-from
