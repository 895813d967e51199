"""Writes the bare nodes and edges of a built lattice for netconvert: plain_xml.py OUTPUT NODES EDGES."""

from __future__ import annotations

import json
import sys
from pathlib import Path


def main(output: Path, nodes: Path, edges: Path) -> None:
    """Leaves connections, shapes and signal plans for netconvert to work out, as townwright had to."""
    network = json.loads((output / "network.json").read_text(encoding="utf-8"))
    node_rows = [
        f'<node id="{j["id"]}" x="{j["at"][0]}" y="{j["at"][1]}" type="traffic_light"/>' for j in network["junctions"]
    ]
    edge_rows = [
        f'<edge id="{a}-{b}" from="{a}" to="{b}" numLanes="2" speed="13.89" width="3.5"/>'
        for road in network["roads"]
        for a, b in ((road["from"], road["to"]), (road["to"], road["from"]))
    ]
    nodes.write_text("\n".join(["<nodes>", *node_rows, "</nodes>"]), encoding="utf-8")
    edges.write_text("\n".join(["<edges>", *edge_rows, "</edges>"]), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
