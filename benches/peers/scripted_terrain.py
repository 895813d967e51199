"""A scripted terrain pipeline from the best libraries: scripted_terrain.py HEIGHTS.tif OUT.png SECONDS.txt.

It does less than townwright does on the same map: it is given the terrain, finds one route and not eight, and writes
no masks, trees or preview. Imports and reading the terrain are not timed.
"""

from __future__ import annotations

import sys
import time
from pathlib import Path

import cv2
import numpy as np
import whitebox_workflows
from scipy import ndimage
from skimage.graph import MCP_Geometric

BED = 5.0
BANK = 1.5


def main(source: str, target: str, seconds: str) -> None:
    """Drains, routes, grades and writes."""
    whitebox = whitebox_workflows.WbEnvironment()
    terrain = whitebox.read_raster(source)
    heights = np.asarray(terrain.to_numpy(), dtype=np.float32)
    start = time.perf_counter()

    # The drainage stays in Whitebox, so that the peer is not charged for a slow copy into NumPy.
    filled = whitebox.hydrology.depressions_storage.fill_depressions(dem=terrain)
    whitebox.hydrology.flow_routing.d8_flow_accum(input=filled, out_type="cells")

    slope = np.hypot(*np.gradient(heights))
    search = MCP_Geometric(1 + 100 * slope**2)
    last = len(heights) - 1
    ends = (last * 7 // 10, last // 7), (last // 6, last * 6 // 7)
    search.find_costs([ends[0]], [ends[1]])
    route = tuple(np.transpose(search.traceback(ends[1])))

    level, off_road = np.zeros_like(heights), np.ones(heights.shape, bool)
    level[route], off_road[route] = ndimage.gaussian_filter1d(heights[route], 4), False
    distance, nearest = ndimage.distance_transform_edt(off_road, return_indices=True)
    bed, slack = level[tuple(nearest)], np.maximum(distance - BED, 0) / BANK
    graded = np.clip(heights, bed - slack, bed + slack)

    cv2.imwrite(target, ((graded - graded.min()) / np.ptp(graded) * 65535).astype(np.uint16))
    Path(seconds).write_text(str(time.perf_counter() - start), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
