-- Two side streets that meet a main road a little apart, so that nobody drives straight across it.

---Metres from each junction to the ports beside it.
local REACH = 40

return {
  params = {
    major = "main",
    minor = "street",
    offset = 50, -- Metres between the side streets.
  },
  build = function(p, place)
    assert(p.offset >= 30, "`offset` must be 30 or more")
    -- Crossing traffic turns across the main road first and off it at the kerb, so it never waits on it.
    local north = (place.drive == "right" and -1 or 1) * p.offset / 2
    local ports = {
      north = town.port { name = "north", at = { north, REACH }, heading = 90 },
      south = town.port { name = "south", at = { -north, -REACH }, heading = 270 },
      east = town.port { name = "east", at = { p.offset / 2 + REACH, 0 }, heading = 0 },
      west = town.port { name = "west", at = { -p.offset / 2 - REACH, 0 }, heading = 180 },
    }
    town.road { name = "major", class = p.major, path = { ports.west, ports.east } }
    for name, x in pairs { north = north, south = -north } do
      local turn = town.junction { name = name .. "_turn", at = { x, 0 }, signs = { [name] = "give_way" } }
      town.road { name = name, class = p.minor, path = { ports[name], turn } }
    end
  end,
}
