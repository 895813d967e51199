"""What CARLA's OpenDRIVE parser makes of town.xodr, against network.json. It needs no server."""

import cmath
import math
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

import carla
from opendrive_checks import RoadLanes
from sumo_checks import Row, distance, movements

# Metres by which two waypoints may differ in height across the end of a lane.
MAX_STEP = 0.05
# Metres on the map by which a waypoint may miss our line, which is made of chords.
TOLERANCE = 0.1
# Metres between the waypoints that are compared with our lines.
SPACING = 4.0
# Metres before and after the end of a lane at which its waypoints are taken.
HAIR = 0.01
# Metres from the ends of a connector beyond which CARLA has the junction's own height.
RUNOFF = 10.0
# Degrees by which a sign may be turned from the traffic that it governs.
MAX_SIGN_ANGLE = 5.0


class Parsed:
    """A town as CARLA has it, with the row of network.json that each of its lanes stands for."""

    def __init__(self, folder: Path, network: Row) -> None:
        text = (folder / "town.xodr").read_text(encoding="utf-8")
        self.map = carla.Map("town", text)
        self.lanes = RoadLanes(folder, network)
        root = ET.fromstring(text)
        self.lengths = {int(road.attrib["id"]): float(road.attrib["length"]) for road in root.iterfind("road")}
        inner = (road for road in root.iterfind("road") if road.attrib["junction"] != "-1")
        connectors = (int(road.attrib["id"]) for road in inner if road.find(".//lane[@type='sidewalk']") is None)
        self.movements = dict(zip(connectors, movements(network).values(), strict=True))
        self.connector_lane = 1 if network["drive"] == "left" else -1

    def row(self, waypoint: carla.Waypoint) -> Row:
        road = waypoint.road_id
        return self.movements.get(road) or self.lanes.at(str(road), waypoint.lane_id, position(waypoint))


def position(waypoint: carla.Waypoint) -> complex:
    """CARLA's y runs south."""
    return complex(waypoint.transform.location.x, -waypoint.transform.location.y)


def heading(transform: carla.Transform) -> complex:
    return cmath.rect(1, -math.radians(transform.rotation.yaw))


def nearest_piece(point: complex, line: list[list[float]]) -> tuple[complex, float]:
    """The direction of a polyline, and its height, where it is nearest to a point."""
    first, second = min(zip(line, line[1:], strict=False), key=lambda piece: distance(point, list(piece)))
    start, end = complex(*first[:2]), complex(*second[:2])
    share = ((point - start) / (end - start)).real if end != start else 0
    return end - start, first[2] + (second[2] - first[2]) * share


def parsed(folder: Path, network: Row) -> Iterator[str]:
    """CARLA finds our lanes and movements in their places, joined with no step, and signs that face the traffic."""
    town = Parsed(folder, network)
    for check in (places, joints, signs):
        yield from check(town)
    yield from crosswalks(town, network)


def crosswalks(town: Parsed, network: Row) -> Iterator[str]:
    """Each marked crosswalk is an outline of four corners and the first again, whose middle is on its line."""
    corners = [complex(corner.x, -corner.y) for corner in town.map.get_crosswalks()]
    middles = [sum(corners[first : first + 4]) / 4 for first in range(0, len(corners), 5)]
    marked = [way for way in network["walkways"] if way["marked"]]
    if len(middles) != len(marked):
        yield f"{len(middles)} crosswalks for {len(marked)}"
    for way in marked:
        if not any(distance(middle, way["line"]) < TOLERANCE for middle in middles):
            yield f"no crosswalk at {way['id']}"


def places(town: Parsed) -> Iterator[str]:
    for waypoint in town.map.generate_waypoints(SPACING):
        row, point = town.row(waypoint), position(waypoint)
        direction, height = nearest_piece(point, row["line"])
        if (gap := distance(point, row["line"])) > TOLERANCE:
            yield f"{row['id']} is {gap:.2f} m out"
        if (direction / heading(waypoint.transform)).real < 0:
            yield f"{row['id']} runs backwards"
        is_inside_junction = waypoint.is_junction and RUNOFF <= waypoint.s <= town.lengths[waypoint.road_id] - RUNOFF
        if is_inside_junction and abs(rise := waypoint.transform.location.z - height) > MAX_STEP:
            yield f"{row['id']} is {rise:.2f} m too high"


def joints(town: Parsed) -> Iterator[str]:
    """Each movement is entered from its own lane, and left for its own, at one height."""
    for road, movement in town.movements.items():
        start, end = (
            town.map.get_waypoint_xodr(road, town.connector_lane, s) for s in (HAIR, town.lengths[road] - HAIR)
        )
        before, after = start.previous(2 * HAIR), end.next(2 * HAIR)
        if not any(onward.road_id == road for lane in before for onward in lane.next(2 * HAIR)):
            yield f"{movement['id']} cannot be entered"
        for key, own, others in (("from", start, before), ("to", end, after)):
            if (found := [town.row(other)["id"] for other in others]) != [movement[key]]:
                yield f"{movement['id']} leads {key} {found}"
            elif (step := abs(own.transform.location.z - others[0].transform.location.z)) > MAX_STEP:
                yield f"{movement['id']} has a step of {step:.2f} m"


def signs(town: Parsed) -> Iterator[str]:
    """A sign's heading is that of the traffic that it governs."""
    for sign in (sign for sign in town.map.get_all_landmarks() if sign.road_id not in town.movements):
        for lanes in sign.get_lane_validities():
            traffic = heading(town.map.get_waypoint_xodr(sign.road_id, lanes[0], sign.s).transform)
            if (angle := abs(math.degrees(cmath.phase(heading(sign.transform) / traffic)))) > MAX_SIGN_ANGLE:
                yield f"sign {sign.id} is turned {angle:.0f} degrees from its traffic"
