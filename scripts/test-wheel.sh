#!/usr/bin/env bash
# Builds a wheel, installs it in a new environment outside the checkout, and tries it there.
# `make test-wheel` runs it, having prepared build/venv.
set -euo pipefail
cd "$(dirname "$0")/.."

python=$PWD/build/venv/bin/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pip() { "$python" -m pip --quiet --disable-pip-version-check "$@"; }

pip wheel --no-build-isolation --no-deps --wheel-dir "$work" .
cp tests/python/installed_wheel.py "$work"
cd "$work"
"$python" -m venv --without-pip venv
pip --python venv/bin/python install ./*.whl
venv/bin/python -I installed_wheel.py
venv/bin/tilecast cc "$OLDPWD/examples/ascend_add/add.asc" -o add -lascendcl
./add

# The new environment has no PyTorch, so the wheel's torch_npu is built for that of build/venv.
if "$python" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("torch"))'; then
  (
    # shellcheck source=/dev/null
    source venv/lib/python*/site-packages/tilecast/lib/tilecast/cann/set_env.sh
    TILECAST_CACHE=$work/cache "$python" -c '
import torch, torch_npu
assert (torch.arange(3).npu() * 2).tolist() == [0, 2, 4]'
  )
fi
