"""What netconvert makes of the plain XML, against network.json."""

import itertools
import math
import subprocess
import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

Row = dict[str, Any]

# Metres by which the end of a converted lane or connector may miss ours.
TOLERANCE = 0.1
# Remarks on a geometry that is as we meant it. Any other warning is a fault.
HARMLESS = (
    "Speed of",
    "Found sharp turn",
    "Found angle of",
    "Intersecting left turns",
    "Ambiguity in turnarounds",
    "total messages of type",
)


def run(folder: Path, *command: str) -> list[str]:
    """Runs a tool, and gives its warnings."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=True)
    return [line for line in done.stderr.splitlines() if not any(words in line for words in HARMLESS)]


def distance(point: complex, line: list[list[float]]) -> float:
    """Metres on the map from a point to a polyline."""
    corners, least = [complex(x, y) for x, y, _ in line], math.inf
    for start, end in zip(corners, corners[1:], strict=False):
        share = ((point - start) / (end - start)).real if end != start else 0
        least = min(least, abs(point - start - (end - start) * min(max(share, 0), 1)))
    return least


def middle(line: list[list[float]]) -> complex:
    before, after = line[(len(line) - 1) // 2], line[len(line) // 2]
    return complex(before[0] + after[0], before[1] + after[1]) / 2


def part(edge: str) -> tuple[str, int]:
    """The road and direction of an edge, and its number along them."""
    name, _, number = edge.partition("#")
    return unquote(name), int(number or 1)


def points(element: ET.Element) -> list[list[float]]:
    return [([*map(float, point.split(",")), 0.0])[:3] for point in element.attrib["shape"].split()]


def movements(network: Row) -> dict[tuple[str, str], Row]:
    return {(move["from"], move["to"]): move for junction in network["junctions"] for move in junction["movements"]}


class Converted:
    """A town.net.xml, indexed by our ids."""

    def __init__(self, file: Path, network: Row) -> None:
        self.root = ET.parse(file).getroot()
        self.lanes = {lane.attrib["id"]: lane for lane in self.root.iter("lane")}
        self.plans = {logic.attrib["id"]: logic for logic in self.root.iter("tlLogic")}
        self.ours: dict[str, list[Row]] = defaultdict(list)
        for lane in network["lanes"]:
            self.ours[f"{lane['road']}/{lane['direction'][0]}"].append(lane)
        self.onward: dict[str, str] = {}
        self.links: dict[tuple[str, str], ET.Element] = {}
        for link in self.root.iter("connection"):
            source, target = link.attrib["from"], link.attrib["to"]
            if source.startswith(":"):
                if via := link.get("via"):
                    self.onward[f"{source}_{link.attrib['fromLane']}"] = via
            elif not target.startswith(":") and part(target) != (part(source)[0], part(source)[1] + 1):
                ends = self.our_lane(source, link.attrib["fromLane"]), self.our_lane(target, link.attrib["toLane"])
                self.links[ends] = link

    def our_lane(self, edge: str, index: str) -> str:
        """The id in network.json of the lane that lies where a SUMO edge's does."""
        point = middle(points(self.lanes[f"{edge}_{index}"]))
        return str(min(self.ours[part(edge)[0]], key=lambda lane: distance(point, lane["line"]))["id"])

    def state(self, link: ET.Element) -> str:
        """A link's rule, which at a node with a plan is its letter in the first phase."""
        if plan := link.get("tl"):
            return self.plans[plan][0].attrib["state"][int(link.attrib["linkIndex"])]
        return link.attrib["state"]

    def inner_lanes(self, link: ET.Element) -> list[str]:
        """The lanes inside the junction: two where a turning car has a place to wait."""
        first = link.attrib["via"]
        return [first, self.onward[first]] if first in self.onward else [first]


def conversion(folder: Path, network: Row) -> Iterator[str]:
    """netconvert keeps our movements, shapes, names, right of way and signal plans."""
    yield from run(folder / "sumo", "netconvert", "-c", "town.netccfg")
    net, ours = Converted(folder / "sumo/town.net.xml", network), movements(network)
    if different := net.links.keys() ^ ours.keys():
        yield from (f"{'lost' if pair in ours else 'guessed'} {pair}" for pair in sorted(different))
        return
    yield from shapes(net, network)
    yield from right_of_way(net, network)
    yield from plans(net, network)
    yield from crossings(net, network)
    names = {edge.get("name") for edge in net.root.iter("edge")}
    yield from (f"name lost: {road['name']!r}" for road in network["roads"] if road["name"] not in names)


def crossings(net: Converted, network: Row) -> Iterator[str]:
    """Each crosswalk is a crossing, and each crossing a crosswalk."""
    theirs = [middle(points(edge[0])) for edge in net.root.iter("edge") if edge.get("function") == "crossing"]
    ours = [way for way in network["walkways"] if way["kind"] == "crosswalk"]
    if len(theirs) != len(ours):
        yield f"{len(theirs)} crossings for {len(ours)} crosswalks"
    for way in ours:
        if not any(distance(point, way["line"]) < TOLERANCE for point in theirs):
            yield f"no crossing at {way['id']}"


def shapes(net: Converted, network: Row) -> Iterator[str]:
    for pair, move in movements(network).items():
        link = net.links[pair]
        inner = [point for lane in net.inner_lanes(link) for point in points(net.lanes[lane])]
        before = points(net.lanes[f"{link.attrib['from']}_{link.attrib['fromLane']}"])
        after = points(net.lanes[f"{link.attrib['to']}_{link.attrib['toLane']}"])
        line = move["line"]
        ends = [(before[-1], line[0]), (inner[0], line[0]), (inner[-1], line[-1]), (after[0], line[-1])]
        if (gap := max(math.dist(theirs, own) for theirs, own in ends)) > TOLERANCE:
            yield f"{move['id']} is {gap:.2f} m out at an end"
        if abs(length(inner) - length(line)) > 2 * TOLERANCE:
            yield f"{move['id']} is {length(inner):.2f} m long, not {length(line):.2f}"


def length(line: list[list[float]]) -> float:
    return sum(map(math.dist, line, line[1:]))


def side_by_side(own: ET.Element, other: ET.Element) -> bool:
    """Whether two links enter different lanes of one edge without crossing. SUMO cannot make either of those yield."""
    if own.get("to") != other.get("to") or own.get("toLane") == other.get("toLane"):
        return False

    def straddles(a: list[float], b: list[float], ends: tuple[list[float], list[float]]) -> bool:
        first, second = ((b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]) for p in ends)
        return first * second <= 0

    edges = itertools.product(itertools.pairwise(points(own)), itertools.pairwise(points(other)))
    return not any(straddles(*a, b) and straddles(*b, a) for a, b in edges)


def right_of_way(net: Converted, network: Row) -> Iterator[str]:
    """Between two arms, whoever yields in our network yields in SUMO's, and nobody waits for a yielder."""
    nodes = {unquote(node.attrib["id"]): node for node in net.root.iter("junction")}
    for junction in network["junctions"]:
        node = nodes[junction["id"]]
        if not junction["movements"] or node.get("type") == "allway_stop":
            continue
        links = {move["id"]: net.links[move["from"], move["to"]] for move in junction["movements"]}
        order = node.attrib["intLanes"].split()
        number = {name: order.index(net.inner_lanes(link)[-1]) for name, link in links.items()}
        responses = [request.attrib["response"][::-1] for request in node.iter("request")]
        for move in junction["movements"]:
            own = move["id"]
            if (net.state(links[own]) == "s") != (move["control"] == "stop"):
                yield f"{own} is `{move['control']}`, but has the state {net.state(links[own])}"
            for other in (name for name in move["yields_to"] if links[name].get("from") != links[own].get("from")):
                if responses[number[own]][number[other]] != "1" and not side_by_side(links[own], links[other]):
                    yield f"{own} does not yield to {other}"
                # At signals SUMO also has a movement wait for those still clearing from the phase before.
                if responses[number[other]][number[own]] == "1" and not junction["phases"]:
                    yield f"{other} waits for {own}"


def merged(phases: Iterable[tuple[float, str]]) -> list[tuple[float, str]]:
    """A plan in which no two phases in a row show the same."""
    return [(sum(seconds for seconds, _ in run), state) for state, run in itertools.groupby(phases, lambda it: it[1])]


def plans(net: Converted, network: Row) -> Iterator[str]:
    logics = {unquote(name): logic for name, logic in net.plans.items()}
    for junction in (junction for junction in network["junctions"] if junction["phases"]):
        index = {m["id"]: int(net.links[m["from"], m["to"]].attrib["linkIndex"]) for m in junction["movements"]}
        theirs = [(float(phase.attrib["duration"]), phase.attrib["state"]) for phase in logics.pop(junction["id"])]
        own = []
        for phase in junction["phases"]:
            state = ["r"] * len(index)
            for key, letter in (("green", "G"), ("permitted", "g"), ("yellow", "y")):
                for name in phase[key]:
                    state[index[name]] = letter
            own.append((phase["seconds"], "".join(state)))
        # People have their own letters after those of the movements, and their clearance splits a phase.
        if merged((seconds, state[: len(index)]) for seconds, state in theirs) != merged(own):
            yield f"the plan of {junction['id']} changed"
    for name, logic in logics.items():
        # A plan that stands for signs has its lights off.
        if any(set(phase.attrib["state"]) - set("soO") for phase in logic):
            yield f"signals guessed at {name}"
