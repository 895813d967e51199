-- One junction of each kind along two long roads, for the simulators to read and drive.
town.world { size = { 1500, 600 }, cell = 4, drive = town.param("drive", "right") }
town.terrain { hills = town.param("hills", 0) }

town.road { name = "avenue", class = "avenue", path = { { 0, 150 }, { 1500, 150 } } }
town.road { name = "street", path = { { 0, 400 }, { 1500, 400 } } }

local columns = {
  { class = "avenue", south = { control = "signals" }, north = { control = "signals" } },
  { class = "main", south = { control = "roundabout" }, north = { control = "roundabout" } },
  { class = "street", south = { signs = { ["cross 3"] = "stop" } }, north = { control = "none" } },
  { class = "street", south = {}, north = { control = "stop" } },
  { class = "lane", south = {}, north = { ranks = { ["cross 5"] = 3 } } },
}
for number, column in ipairs(columns) do
  local x = 220 * number - 60
  town.road { name = "cross " .. number, class = column.class, path = { { x, 0 }, { x + 60, 600 } } }
  column.south.at, column.north.at = { x + 15, 150 }, { x + 40, 400 }
  town.junction(column.south)
  town.junction(column.north)
end

town.junction { name = "timed", at = { 1220, 150 }, phases = {
  { seconds = 25, green = { { from = "avenue" } } },
  { seconds = 15, green = { { from = "close" } } },
} }
town.road { name = "close", path = { { 1220, 150 }, { 1220, 300 } } }
town.road { name = "one way", lanes = { 2, 0 }, path = { { 1380, 400 }, { 1340, 280 }, { 1380, 150 } } }
town.road { name = "wide", class = "avenue", path = { { 50, 150 }, { 50, 280 } } }
town.road { name = "narrow", path = { { 50, 280 }, { 50, 400 } } }
town.road { name = "loop", path = { { 1280, 400 }, { 1220, 480 }, { 1280, 550 }, { 1340, 480 }, { 1280, 400 } } }
