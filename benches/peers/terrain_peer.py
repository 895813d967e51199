"""A countryside map, cold and under `watch`, against the scripted pipeline on the same terrain."""

from __future__ import annotations

import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import RECIPES, Bench, Cost, run

RECIPE = "countryside.lua"
EDITED_LINE = "local way_out = 320"


def scripted(bench: Bench) -> Cost:
    """The peer's own count of its time, which leaves out imports."""
    bench.build(RECIPE, "--export", "geotiff")
    script, seconds = Path(__file__).with_name("scripted_terrain.py"), bench.scratch / "seconds.txt"

    def once() -> Cost:
        cost = run([sys.executable, script, bench.output / "height.tif", bench.scratch / "peer.png", seconds])
        return Cost(float(seconds.read_text(encoding="utf-8")), cost.megabytes)

    return bench.median(once)


def road_edit(bench: Bench) -> float:
    """Median seconds from saving a moved road to the line that says its files are on disk."""
    text, recipe = (RECIPES / RECIPE).read_text(encoding="utf-8"), bench.scratch / RECIPE
    recipe.write_text(text, encoding="utf-8")
    command = [str(bench.binary), "watch", str(recipe), "-o", str(bench.scratch / "watched"), "--no-open", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as watch:
        endings = (line for line in watch.stdout or [] if line.startswith(("built", "failed")))

        def save(edit: int) -> float:
            time.sleep(0.3)
            start = time.perf_counter()
            recipe.write_text(text.replace(EDITED_LINE, f"local way_out = {320 + 15 * edit}"), encoding="utf-8")
            if not (ending := next(endings)).startswith("built"):
                sys.exit(ending)
            return time.perf_counter() - start

        try:
            next(endings)
            return statistics.median(save(edit) for edit in range(1, 3 * bench.runs + 1))
        finally:
            watch.terminate()
