#!/usr/bin/env bash
# Checks or formats the C++ and Python sources: the given files, or all that git does not ignore.
# `make lint` and `make format` run it, having prepared the tools and the compile commands.
# Usage: scripts/lint.sh check|format [FILE...]
set -euo pipefail
cd "$(dirname "$0")/.."

mode=${1:?usage: $0 check|format [FILE...]}
shift
venv=build/lint-venv

files=$(git ls-files --cached --others --exclude-standard -- "$@")
cpp=() units=() python=() typed=()
while IFS= read -r file; do
  [[ -f $file ]] || continue
  case $file in
    # These compile only with what a project's build generates.
    *examples/add_project/*.cpp | *tests/sim/toolchain/project/*.cpp | *tests/*/op_host/*.cpp | \
      *tests/*/op_kernel/*.cpp) cpp+=("$file") ;;
    # These need PyTorch's headers.
    sim/torch_npu/*.cpp | examples/torch_extension/*.cpp | tests/python/npu/*.cpp) cpp+=("$file") ;;
    *.cpp) cpp+=("$file") units+=("$file") ;;
    *.h) cpp+=("$file") ;;
    tests/*.py | */tests/*.py) python+=("$file") ;;
    *.py | *.pyi) python+=("$file") typed+=("$file") ;;
  esac
done <<<"$files"
if ((${#cpp[@]} + ${#python[@]} == 0)); then
  echo "$0: no C++ or Python file matches: $*" >&2
  exit 2
fi

if ((${#python[@]} > 0)) && ! cmp -s scripts/lint-requirements.txt $venv/requirements.txt; then
  echo "setup: installing ruff and mypy into $venv" >&2
  python3 -m venv $venv
  $venv/bin/pip install --quiet --disable-pip-version-check -r scripts/lint-requirements.txt
  cp scripts/lint-requirements.txt $venv/requirements.txt
fi

# `each LIST COMMAND...` runs the command on the named list of files, if it has any. A failure is
# kept for the end, so that one run shows every finding.
status=0
each() {
  local -n list=$1
  ((${#list[@]} == 0)) || "${@:2}" "${list[@]}" || status=1
}

if [[ $mode == format ]]; then
  each cpp clang-format -i
  each python $venv/bin/ruff format --quiet
else
  each cpp clang-format --dry-run --Werror
  each python $venv/bin/ruff format --check --quiet
  each python $venv/bin/ruff check --quiet
  each typed $venv/bin/mypy --disallow-untyped-defs --ignore-missing-imports
  each units python3 scripts/tidy.py build/lint "${JOBS:-1}"
fi
exit $status
