#!/usr/bin/env python3
"""Judge the SUMO and OpenDRIVE exports with the readers' own tools.

    simulators.py BINARY [RECIPE...]

Builds each recipe (by default a set from this repository), and exits 1 if any reader disagrees with network.json.
Needs netconvert and sumo (PyPI eclipse-sumo) and qc_opendrive (PyPI asam-qc-opendrive) on PATH, and PyPI carla.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import carla_checks
import opendrive_checks
import sumo_checks
import traffic_checks

HERE = Path(__file__).resolve().parent
RECIPES = HERE / "recipes"

Check = Callable[[Path, dict[str, Any]], Iterator[str]]
CHECKS: list[Check] = [
    sumo_checks.conversion,
    traffic_checks.trips,
    traffic_checks.rides,
    traffic_checks.mixed,
    opendrive_checks.quality,
    opendrive_checks.imported,
    carla_checks.parsed,
]

# Each town is a recipe and the arguments that it is built with.
TOWNS = [
    (RECIPES / "junctions.lua", []),
    (RECIPES / "junctions.lua", ["--set", "drive=left", "--set", "hills=25"]),
    (RECIPES / "signs.lua", ["--set", "hills=40"]),
    (RECIPES / "signs.lua", ["--set", "drive=left"]),
    (RECIPES / "streets.lua", []),
    (RECIPES / "streets.lua", ["--set", "drive=left", "--set", "hills=20"]),
    (RECIPES / "presets.lua", []),
    (RECIPES / "names.lua", []),
    (RECIPES / "district.lua", ["--set", "layout=organic", "--set", "hills=20"]),
    (RECIPES / "district.lua", ["--set", "layout=grid", "--set", "drive=left"]),
    (RECIPES / "district.lua", ["--set", "layout=suburb", "--set", "hills=15"]),
    (RECIPES / "close_signals.lua", []),
]
MOST_SHOWN = 5


def judge(binary: str, recipe: Path, arguments: list[str]) -> list[str]:
    """The faults of one town."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "town"
        command = [binary, "build", str(recipe), "-o", str(folder), "--export", "network,sumo,opendrive", *arguments]
        built = subprocess.run(command, capture_output=True, text=True, check=False)
        if built.returncode != 0:
            return [f"build: {built.stderr}"]
        network = json.loads((folder / "network.json").read_text(encoding="utf-8"))
        faults: list[str] = []
        for check in CHECKS:
            try:
                found = list(check(folder, network))
            except subprocess.CalledProcessError as error:
                # Later checks read the files of earlier ones.
                return [*faults, f"{error.cmd[0]} failed: {error.stderr}"]
            faults += [f"{check.__name__} (1 of {len(found)}): {fault}" for fault in found[:MOST_SHOWN]]
        return faults


def main(arguments: list[str]) -> int:
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    binary, *recipes = arguments
    towns: list[tuple[Path, list[str]]] = [(Path(recipe), []) for recipe in recipes] or TOWNS
    passed = True
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for (recipe, options), faults in zip(towns, pool.map(lambda town: judge(binary, *town), towns), strict=True):
            print("FAILED" if faults else "ok", recipe.name, *options, flush=True)
            print("".join(f"  {fault}\n" for fault in faults), end="")
            passed &= not faults
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
