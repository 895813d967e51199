"""Runs townwright beside its peers, and beside itself at ten times the size, and prints the ratios as Markdown."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

import sumo_peer
import terrain_peer
from measure import RECIPES, Bench, run

# The statistic that grows tenfold, the recipe, its flags, and the setting of the small and of the large build.
GROWTH = [
    ("junctions", "lattice.lua", ["--export=network"], "side=30", "side=95"),
    ("roads", "district.lua", ["--export=network"], "radius=900", "radius=2846"),
    ("lots", "district.lua", ["--set=lots=true", "--set=cell=2"], "radius=564", "radius=1784"),
    ("trees", "woods.lua", ["--set=size=2048"], "spacing=9.5", "spacing=3"),
    ("samples", "woods.lua", [], "size=1296", "size=4096"),
]
EXPORTS = ["height", "masks", "network", "preview", "exr", "geotiff", "gltf", "opendrive", "sumo", "geojson"]


def junctions(bench: Bench) -> None:
    """Against SUMO."""
    for compare in (sumo_peer.lattice, sumo_peer.district):
        work, ours, peer = compare(bench)
        print(f"| {work} | {ours} | {peer} | {peer.seconds / ours.seconds:.1f} times as fast |")


def terrain(bench: Bench) -> None:
    """Against the scripted pipeline."""
    peer, cold, edit = terrain_peer.scripted(bench), bench.build(terrain_peer.RECIPE), terrain_peer.road_edit(bench)
    print(f"| Countryside, cold | {cold} | {peer} | {peer.seconds / cold.seconds:.1f} times as fast |")
    print(f"| Countryside, one road moved | {edit:.3f} s | {peer} | {peer.seconds / edit:.1f} times as fast |")


def growth(bench: Bench) -> None:
    """Against itself."""
    for counted, recipe, flags, *settings in GROWTH:
        costs, counts = [], []
        for setting in settings:
            costs.append(bench.build(recipe, *flags, "--set", setting))
            columns, rows = bench.read("manifest.json")["world"]["samples"]
            counts.append(columns * rows if counted == "samples" else bench.read("report.json")["stats"][counted])
        small, large = costs
        tenfold = 10 * counts[0] / counts[1]
        time, memory = large.seconds / small.seconds * tenfold, large.megabytes / small.megabytes * tenfold
        ratios = f"for ten times as many: time × {time:.1f}, memory × {memory:.1f}"
        print(f"| {counts[1]:,} {counted} against {counts[0]:,} | {large} | {small} | {ratios} |")


def frozen(bench: Bench) -> None:
    """A frozen town against the same one generated."""
    for radius in (564, 1784):
        recipe = shutil.copy(RECIPES / "district.lua", bench.scratch / f"frozen-{radius}.lua")
        flags = "--set=lots=true", "--set=cell=2", f"--set=radius={radius}"
        generated = bench.build(str(recipe), *flags)
        run([bench.binary, "freeze", recipe, *flags])
        kept = bench.build(str(recipe), *flags)
        work = f"{bench.read('report.json')['stats']['buildings']:,} buildings, frozen"
        print(f"| {work} | {kept} | {generated} | time × {kept.seconds / generated.seconds:.2f} |")


def huge(bench: Bench) -> None:
    """The memory of the largest worlds."""
    print(f"| 8193² samples, three towns | {bench.build('three_towns.lua')} | | |")


def features(bench: Bench) -> None:
    """Each export and command on 10,000 junctions, and each layout at 10 km², beside a tiny town."""
    for export in EXPORTS:
        large, tiny = (bench.build("lattice.lua", "--export", export, f"--set=side={side}") for side in (100, 2))
        print(f"| `--export {export}` | {large} | {tiny} | |")
    for command, *rest in (["check"], ["drive"], ["explain", "1_1"], ["picture", "-o", str(bench.scratch / "map.png")]):
        large, tiny = (bench.command(command, "lattice.lua", *rest, f"--set=side={side}") for side in (100, 2))
        print(f"| `{command}` | {large} | {tiny} | |")
    for layout in ("grid", "radial", "organic", "suburb", "village"):
        flags = f"--set=layout={layout}", "--set=lots=true", "--set=cell=1"
        large, small = (bench.build("district.lua", *flags, f"--set=radius={radius}") for radius in (1784, 564))
        print(f"| `{layout}` with lots, 10 km² against 1 km² | {large} | {small} | |")


def main() -> None:
    """Runs the parts named on the command line, or all."""
    parts = {part.__name__: part for part in (junctions, terrain, growth, frozen, huge, features)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of townwright")
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--runs", type=int, default=3, help="runs of each command; the median counts")
    args = parser.parse_args()
    print("| Work | townwright | Compared with | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.only or parts:
            parts[name](Bench(args.binary.resolve(), Path(scratch), args.runs))


if __name__ == "__main__":
    main()
