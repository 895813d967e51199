"""What happens when sumo runs cars, buses, bicycles and people through a converted town."""

import itertools
import math
import random
import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sumo_checks import Converted, Row, length, movements, part, run

TRIPS = 400
CARS_FOR_A_BUS = 9
CARS_FOR_A_BICYCLE = 3
WALKS = 100
# Vehicles that set out each hour for each kilometre of lane. A few times as many would fill small blocks solid.
DEMAND = 120
EDGES_IN_A_TRIP = 12
# The fewest metres across a lane that a bus drives along.
BUS_LANE_WIDTH = 3.0
# The tightest bend, in metres, that it takes through a junction for cars.
BUS_RADIUS = 50.0
# The fewest metres of road that a trip starts on. On less, a vehicle would appear inside a junction.
START_LENGTH = 20.0
SEED = 1

# Two edges, one after the other.
Step = tuple[str, str]


def steps(root: ET.Element, kind: str) -> set[Step]:
    """Where a network lets a class of vehicle go."""

    def allows(lane: ET.Element) -> bool:
        is_wide = kind != "bus" or float(lane.get("width", BUS_LANE_WIDTH)) >= BUS_LANE_WIDTH
        return is_wide and kind in lane.get("allow", kind).split() and kind not in lane.get("disallow", "").split()

    usable = {lane.attrib["id"] for lane in root.iter("lane") if allows(lane) and not lane.attrib["id"].startswith(":")}
    links = (link.attrib for link in root.iter("connection"))
    return {
        (link["from"], link["to"])
        for link in links
        if all(f"{link[end]}_{link[end + 'Lane']}" in usable for end in ("from", "to"))
    }


def bus_steps(net: Converted, network: Row) -> set[Step]:
    """A bus turns only where the town says that it has room."""
    on_ring = {move["id"] for junction in network["junctions"] if junction["group"] for move in junction["movements"]}
    cycle_lanes = {lane["id"] for lane in network["lanes"] if lane["kind"] == "cycle"}
    narrow = (
        net.links[pair]
        for pair, move in movements(network).items()
        if "vehicle" not in move and cycle_lanes.isdisjoint(pair)
        if (move.get("radius") or math.inf) < BUS_RADIUS or move["id"] in on_ring
    )
    return steps(net.root, "bus") - {(link.attrib["from"], link.attrib["to"]) for link in narrow}


def vehicles(network: Row, kinds: list[str], allowed: dict[str, set[Step]]) -> list[ET.Element]:
    """Random routes, for each of the kinds of vehicle in turn, at the usual demand."""
    onward: dict[str, dict[str, list[str]]] = {kind: defaultdict(list) for kind in allowed}
    for kind, pairs in allowed.items():
        for source, target in sorted(pairs):
            onward[kind][source].append(target)
    kilometres = sum(length(lane["line"]) for lane in network["lanes"] if lane["kind"] != "cycle") / 1000
    roomy = {road["id"] for road in network["roads"] if road["length"] >= START_LENGTH}
    starts = {kind: [edge for edge in onward[kind] if part(edge)[0].rpartition("/")[0] in roomy] for kind in onward}
    chance, found = random.Random(SEED), []
    for number, kind in zip(range(TRIPS), itertools.cycle([it for it in kinds if starts[it]]), strict=False):
        route = [chance.choice(starts[kind])]
        while len(route) < EDGES_IN_A_TRIP:
            ways = [edge for edge in onward[kind].get(route[-1], []) if edge not in route]
            if not ways:
                break
            route.append(chance.choice(ways))
        depart = f"{number * 3600 / (DEMAND * kilometres):.0f}"
        found.append(ET.Element("vehicle", id=str(number), type=kind, depart=depart, departLane="best"))
        ET.SubElement(found[-1], "route", edges=" ".join(route))
    return found


def people(net: Converted, network: Row) -> list[ET.Element]:
    """Walks between random edges, within each part of the town that our walkways join."""
    parts: dict[str, set[str]] = {}
    for way in network["walkways"]:
        first, second = (parts.setdefault(way[end], {way[end]}) for end in ("from", "to"))
        if first is not second:
            small, large = sorted((first, second), key=len)
            large |= small
            parts |= dict.fromkeys(small, large)
    edges = defaultdict(list)
    for edge in net.root.iter("edge"):
        if not edge.get("function") and edge[0].get("allow") == "pedestrian":
            road, _, direction = part(edge.attrib["id"])[0].rpartition("/")
            side = "left" if (direction == "f") == (network["drive"] == "left") else "right"
            edges[min(parts.get(f"{road}/start") or parts[f"{road}/start/{side}"])].append(edge.attrib["id"])
    chance, found = random.Random(SEED), []
    for number, choice in zip(range(WALKS), itertools.cycle(sorted(edges.values())), strict=False):
        found.append(ET.Element("person", id=f"person{number}", depart="0"))
        ET.SubElement(found[-1], "walk", {"from": chance.choice(choice), "to": chance.choice(choice)})
    return found


class Simulation:
    """One run of sumo, in which bodies collide inside junctions too."""

    def __init__(self, net: Path, travellers: list[ET.Element]) -> None:
        folder, routes = net.parent, ET.Element("routes")
        for kind in ("passenger", "bus", "bicycle"):
            ET.SubElement(routes, "vType", id=kind, vClass=kind)
        routes.extend(travellers)
        ET.ElementTree(routes).write(folder / "trips.xml")
        outputs = ["--statistic-output", "statistics.xml", "--tripinfo-output", "arrived.xml"]
        self.warnings = run(folder, "sumo", "-n", net.name, "-r", "trips.xml", "--collision.check-junctions", *outputs)
        self.lost = len(travellers) - len(ET.parse(folder / "arrived.xml").getroot())
        statistics = ET.parse(folder / "statistics.xml")
        self.teleports = int(next(statistics.iter("teleports")).attrib["total"])
        self.collisions = int(next(statistics.iter("safety")).attrib["collisions"])

    def faults(self) -> Iterator[str]:
        """All should arrive, with no collision, teleport or warning."""
        yield from self.warnings
        counts = {"never arrived": self.lost, "teleports": self.teleports, "collisions": self.collisions}
        yield from (f"{count} {what}" for what, count in counts.items() if count)


def trips(folder: Path, network: Row) -> Iterator[str]:
    """Cars and buses drive random routes while people walk."""
    file = folder / "sumo/town.net.xml"
    net = Converted(file, network)
    allowed = {"passenger": steps(net.root, "passenger"), "bus": bus_steps(net, network)}
    traffic = vehicles(network, ["passenger"] * CARS_FOR_A_BUS + ["bus"], allowed)
    yield from Simulation(file, people(net, network) + traffic).faults()


def rides(folder: Path, network: Row) -> Iterator[str]:
    """Bicycles ride random routes."""
    file = folder / "sumo/town.net.xml"
    allowed = {"bicycle": steps(ET.parse(file).getroot(), "bicycle")}
    yield from Simulation(file, vehicles(network, ["bicycle"], allowed)).faults()


def mixed(folder: Path, network: Row) -> Iterator[str]:
    """Bicycles among cars collide no more often than in the network that netconvert makes of our nodes and edges."""
    folder = folder / "sumo"
    options = ["--lefthand", str(network["drive"] == "left"), "--no-turnarounds", "--offset.disable-normalization"]
    run(folder, "netconvert", "-n", "town.nod.xml", "-e", "town.edg.xml", "-o", "guessed.net.xml", *options)
    files = [folder / "town.net.xml", folder / "guessed.net.xml"]
    ours, theirs = (ET.parse(file).getroot() for file in files)
    allowed = {kind: steps(ours, kind) & steps(theirs, kind) for kind in ("passenger", "bicycle")}
    traffic = vehicles(network, ["passenger"] * CARS_FOR_A_BICYCLE + ["bicycle"], allowed)
    own, usual = (Simulation(file, traffic).collisions for file in files)
    if own > usual:
        yield f"{own} collisions, against {usual}"
