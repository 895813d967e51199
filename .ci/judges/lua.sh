#!/usr/bin/env bash
# Checks the editor stubs: the Lua language server must accept every shipped recipe and preset, and find a mistake.
# Usage: lua.sh PATH_TO_TOWNWRIGHT
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

check() {
  lua-language-server --check "$1" --checklevel Warning --logpath "$scratch/log" --metapath "$scratch/meta"
}

"$1" new "$scratch/good"
for folder in examples scripts presets; do
  cp -R "$root/$folder" "$scratch/good/"
done
check "$scratch/good"

"$1" new "$scratch/bad"
echo 'town.road { path = {}, ends = "shut" }; town.bake({}):movments()' >"$scratch/bad/town.lua"
found=$(check "$scratch/bad" || true)
for mistake in shut movments; do
  grep -q "$mistake" <<<"$found" || { echo "the stubs let \`$mistake\` pass"; exit 1; }
done
