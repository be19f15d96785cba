#!/usr/bin/env bash
# Unpacks the distribution's arm64 builds of our libraries into a folder. It keeps apt's state to
# itself, so it needs no root and adds no architecture to the system.
# Usage: scripts/arm-libraries.sh FOLDER
set -euo pipefail

folder=${1:?usage: $0 FOLDER}
[[ ! -d $folder ]] || exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,cache,root}
touch "$work/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
  -o "APT::Sandbox::User=$(id -un)" -o "Dir::Cache=$work/cache"
  -o "Dir::State::Lists=$work/lists" -o "Dir::State::status=$work/status")

# The patterns match the run-time packages, whose names carry a version.
packages=(libhwy-dev '^libhwy1(t64)?$' libfmt-dev '^libfmt[0-9]+$' nlohmann-json3-dev
  libgtest-dev libgmock-dev)

echo "setup: unpacking Highway, fmt, nlohmann-json and GoogleTest for arm64 into $folder" >&2
"${apt[@]}" update || true # The download below tells whether the lists that we need arrived.
if ! (cd "$work" && "${apt[@]}" download "${packages[@]}"); then
  echo "setup: apt offers no arm64 packages here, so CMake will fetch the sources" >&2
  exit 0
fi
for package in "$work"/*.deb; do dpkg --extract "$package" "$work/root"; done
mkdir -p "$(dirname "$folder")"
mv "$work/root" "$folder"
