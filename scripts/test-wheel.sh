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
