#!/usr/bin/env bash
# Installs, with apt, whatever one group of tasks needs and this machine lacks.
# Usage: scripts/setup.sh build|rules|python|clang|lint|arm|browser|debug
set -euo pipefail

say() { echo "setup: $*" >&2; }
has() { command -v "$1" >/dev/null; }
installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }
offered() { [[ -n $(apt-cache madison "$1" 2>/dev/null) ]]; }

# A tool is COMMAND:PACKAGE, and must be there. A library is a package that we take if apt offers it:
# CMake may find it elsewhere or fetch it, and says so itself if it cannot.
libraries=()
case ${1:-} in
  build)
    tools=("${CXX:-c++}:g++" cmake:cmake ninja:ninja-build make:make)
    libraries=(libhwy-dev libfmt-dev libcli11-dev nlohmann-json3-dev libgtest-dev libgmock-dev
      libxbyak-dev ca-certificates)
    ;;
  rules)
    tools=()
    has clang++ || libraries=(clang) # Without it, `tilecast cc` only skips the device rules.
    ;;
  python)
    tools=(python3:python3)
    libraries=(python3-dev python3-venv)
    ;;
  clang)
    tools=(clang++:clang)
    libraries=(libomp-dev libclang-rt-dev llvm) # llvm turns addresses in reports into lines.
    ;;
  lint)
    tools=(clang-format:clang-format clang-tidy:clang-tidy git:git python3:python3)
    libraries=(python3-venv)
    ;;
  arm)
    tools=(aarch64-linux-gnu-g++:g++-aarch64-linux-gnu qemu-aarch64:qemu-user)
    ;;
  browser) # For the test of the profiler's page, which is skipped without one.
    tools=(chromium-headless-shell:chromium-headless-shell)
    libraries=(fonts-dejavu-core)
    ;;
  debug) # For the tests of gdb's script and of clangd's settings, which are skipped without them.
    tools=(gdb:gdb clangd:clangd)
    ;;
  *)
    echo "usage: $0 build|rules|python|clang|lint|arm|browser|debug" >&2
    exit 2
    ;;
esac

# Until apt has its package lists, any library may yet be on offer.
find_missing_libraries() {
  missing_libraries=()
  for package in ${libraries[@]+"${libraries[@]}"}; do
    if ! installed "$package" && { offered "$package" || ! offered dpkg; }; then
      missing_libraries+=("$package")
    fi
  done
}

# Stops if a tool is missing, and carries on if only libraries are.
do_without() {
  say "$1"
  ((${#missing_tools[@]} == 0)) || exit 1
  say "going on without them; CMake will look for libraries elsewhere"
  exit 0
}

missing_tools=()
for tool in "${tools[@]}"; do
  command=${tool%:*}
  has "${command%% *}" || missing_tools+=("${tool##*:}")
done

if ! has apt-get; then
  ((${#missing_tools[@]} > 0)) || exit 0
  do_without "this system has no apt; please install its equivalents of: ${missing_tools[*]}"
fi

find_missing_libraries
missing=("${missing_tools[@]}" "${missing_libraries[@]}")
((${#missing[@]} > 0)) || exit 0
say "missing packages: ${missing[*]}"

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
  if ! has sudo || ! sudo true; then
    do_without "installing needs root: apt-get update && apt-get install ${missing[*]}"
  fi
  apt=(sudo "${apt[@]}")
fi

# One unreachable source fails the whole update, though the others may have all we need.
"${apt[@]}" update || say "some package lists could not be updated"
find_missing_libraries
missing=("${missing_tools[@]}" "${missing_libraries[@]}")
((${#missing[@]} > 0)) || exit 0
say "installing with apt: ${missing[*]}"
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
  do_without "apt could not install: ${missing[*]}"
