#!/usr/bin/env bash
# Each way of installing gives a binary that runs `new`, `build` and `watch` away from the checkout.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The profile makes no difference to what is embedded, and this one's dependencies are built already.
try_install() {
  local root=$scratch/$1 line
  shift
  cargo install --quiet --locked --debug --target-dir "$repository/target" --root "$root" "$@"
  cd "$root"
  bin/townwright new place
  bin/townwright build place/town.lua
  test -s output/town/preview.png
  coproc watcher { exec bin/townwright watch place/town.lua --no-open --port 0; }
  local pid=$!
  while read -r -t 60 line <&"${watcher[0]}" && [[ $line != built* && $line != failed* ]]; do :; done
  kill "$pid"
  wait "$pid" || true
  [[ $line == built* ]]
}

cd "$repository"
cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$scratch"
tar -xzf "$scratch"/package/townwright-*.crate -C "$scratch"

try_install from-git --git "file://$repository" townwright
try_install from-package --path "$scratch"/townwright-*
try_install from-folder --path "$repository"
echo "3 ways of installing work"
