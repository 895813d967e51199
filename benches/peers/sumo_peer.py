"""Junction building against SUMO's netconvert and netgenerate."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import sumo
from measure import Bench, Cost, run

# The wrappers that pip installs would add Python's start-up to SUMO's time.
TOOLS = Path(sumo.SUMO_HOME) / "bin"


def lattice(bench: Bench) -> tuple[str, Cost, Cost]:
    """The same nodes and edges through both."""
    ours = bench.build("lattice.lua", "--export", "network")
    nodes, edges = bench.scratch / "lattice.nod.xml", bench.scratch / "lattice.edg.xml"
    # Another process reads the large file, since children inherit this one's peak memory.
    subprocess.run([sys.executable, Path(__file__).with_name("plain_xml.py"), bench.output, nodes, edges], check=True)
    command = [TOOLS / "netconvert", "-n", nodes, "-e", edges, "--no-turnarounds", "-o", bench.scratch / "net.xml"]
    return "10,000 signalled junctions", ours, bench.median(lambda: run([str(part) for part in command]))


def district(bench: Bench) -> tuple[str, Cost, Cost]:
    """A grown network with as many junctions."""
    ours = bench.build("district.lua", "--export", "network")
    junctions = bench.read("report.json")["stats"]["junctions"]
    command = [TOOLS / "netgenerate", "--rand", f"--rand.iterations={junctions}", "-o", bench.scratch / "net.xml"]
    return (
        f"Organic district, {junctions:,} junctions",
        ours,
        bench.median(lambda: run([str(part) for part in command])),
    )
