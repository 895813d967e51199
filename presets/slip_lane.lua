-- A T junction whose kerb-side turn off the main road passes behind an island, on a one-way slip lane.

---Metres from the ends of the slip lane to the ports.
local LEAD = 25

return {
  params = {
    major = "main",
    minor = "street",
    length = 60, -- Metres from the junction to each end of the slip lane. An avenue needs 75.
  },
  build = function(p, place)
    assert(p.length >= 55, "`length` must be 55 or more")
    local reach = p.length + LEAD
    local east = town.port { name = "east", at = { reach, 0 }, heading = 0 }
    local west = town.port { name = "west", at = { -reach, 0 }, heading = 180 }
    local south = town.port { name = "south", at = { 0, -reach }, heading = 270 }

    -- The main road starts at the port whose traffic has the side road at its kerb.
    local from_west = place.drive == "right"
    local side = from_west and -1 or 1
    local centre = town.junction { name = "centre", at = { 0, 0 }, signs = { minor = "give_way" } }
    local diverge = town.junction { name = "diverge", at = { side * p.length, 0 } }
    local merge = town.junction { name = "merge", at = { 0, -p.length }, signs = { slip = "give_way" } }
    local first, last = from_west and west or east, from_west and east or west
    town.road { name = "major", class = p.major, path = { first, diverge, centre, last } }
    town.road { name = "minor", class = p.minor, path = { centre, merge, south } }

    local bulge = 0.3 * p.length
    town.road {
      name = "slip",
      class = p.minor,
      lanes = { 1, 0 },
      lane_width = 4,
      rank = 1,
      radius = 0.7 * p.length,
      path = { diverge, { side * bulge, -bulge }, merge },
    }
    town.ban { at = centre, from = "major:start", to = "minor" }
    town.ban { at = diverge, from = "major:end", to = "slip" }
    town.ban { at = merge, from = "slip", to = "minor:start" }
  end,
}
