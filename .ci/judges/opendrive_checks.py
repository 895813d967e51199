"""What ASAM's checker and netconvert make of town.xodr, against network.json."""

import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sumo_checks import Row, distance, middle, movements, points, run

LEAST_CHECKS = 22
# Metres by which a lane's middle, as netconvert samples it, may miss ours.
TOLERANCE = 0.3

CONFIGURATION = """<Config>
  <Param name="InputFile" value="town.xodr"/>
  <CheckerBundle application="xodrBundle"><Param name="resultFile" value="checked.xqar"/></CheckerBundle>
</Config>"""


def quality(folder: Path, _network: Row) -> Iterator[str]:
    """qc_opendrive finds nothing. It exits with 0 whatever it finds, so its result file is read."""
    (folder / "checks.xml").write_text(CONFIGURATION, encoding="utf-8")
    run(folder, "qc_opendrive", "-c", "checks.xml")
    checkers = list(ET.parse(folder / "checked.xqar").iter("Checker"))
    for checker in checkers:
        for issue in checker.iter("Issue"):
            places = [place.attrib["xpath"] for place in issue.iter("XMLLocation")]
            yield f"{issue.get('ruleUID')}: {issue.get('description')} {places}"
    completed = sum(checker.get("status") == "completed" for checker in checkers)
    if completed < LEAST_CHECKS:
        yield f"only {completed} checks completed"


def imported(folder: Path, network: Row) -> Iterator[str]:
    """netconvert finds our lanes where they are, and our movements between them. It closes up the lanes of a road
    that has tapers or other strips, so those are left to CARLA."""
    options = ["--offset.disable-normalization", "--no-turnarounds", "--output.original-names"]
    run(folder, "netconvert", "--opendrive-files", "town.xodr", "-o", "imported.net.xml", *options)
    net, ours = ET.parse(folder / "imported.net.xml").getroot(), RoadLanes(folder, network)
    plain = {road["id"] for road in network["roads"] if "strips" not in road and "edges" not in road}
    named: dict[str, str] = {}
    for edge in (edge for edge in net.iter("edge") if edge.get("function") != "internal"):
        for lane in edge.iter("lane"):
            road, number = next(param.attrib["value"] for param in lane if param.get("key") == "origId").split("_")
            if ours.ids[road] not in plain:
                continue
            own = ours.at(road, int(number), middle(points(lane)))
            named[lane.attrib["id"]] = own["id"]
            if (gap := distance(middle(points(lane)), own["line"])) > TOLERANCE:
                yield f"lane {own['id']} is {gap:.2f} m out"
    judged = {lane["id"] for lane in network["lanes"] if lane["road"] in plain}
    wanted = {pair for pair in movements(network) if judged.issuperset(pair)}
    # netconvert reads no `rule` and takes all traffic to keep right, so it runs left-hand movements backwards.
    if network["drive"] == "left":
        wanted = {(target, source) for source, target in wanted}
    links = (link.attrib for link in net.iter("connection") if not link.attrib["from"].startswith(":"))
    ends = ((f"{it['from']}_{it['fromLane']}", f"{it['to']}_{it['toLane']}") for it in links)
    found = {(named[source], named[target]) for source, target in ends if source in named and target in named}
    # A road that returns to its own junction is cut in two, and each of its lanes then leads on to itself.
    yield from (f"guessed {pair}" for pair in sorted(found - wanted) if pair[0] != pair[1])
    # Where two lanes of one edge merge, netconvert's OpenDRIVE import keeps only the first that it reads.
    fed = {(edge_of(source), target) for source, target in found}
    yield from (f"lost {pair}" for pair in sorted(wanted - found) if (edge_of(pair[0]), pair[1]) not in fed)


def edge_of(lane: str) -> str:
    """A lane's id without its number."""
    return lane.rstrip("0123456789")


class RoadLanes:
    """Finds our lane at a place on one of OpenDRIVE's roads."""

    def __init__(self, folder: Path, network: Row) -> None:
        self.lanes = defaultdict(list)
        for lane in network["lanes"]:
            self.lanes[lane["road"]].append(lane)
        roads = ET.parse(folder / "town.xodr").iterfind("road[userData]")
        self.ids = {road.attrib["id"]: next(road.iter("userData")).attrib["value"] for road in roads}
        self.left = "forward" if network["drive"] == "left" else "backward"

    def at(self, road: str, lane: int, point: complex) -> Row:
        """The nearest of those that run the way that a lane with this number does."""
        own = (row for row in self.lanes[self.ids[road]] if (row["direction"] == self.left) == (lane > 0))
        return dict(min(own, key=lambda row: distance(point, row["line"])))
