-- A file in presets/ beside the recipe is a preset. `town.port` marks where roads may join it.
town.world { size = { 600, 300 } }

local layby = town.stamp { name = "layby", preset = "service_road", at = { 150, 150 } }
local estate = town.stamp {
  name = "estate",
  preset = "comb",
  attach = { west = layby.ports.east },
  params = { closes = 3 },
}

town.road { name = "west", class = "main", path = { { 0, 150 }, layby.ports.west } }
town.road { name = "east", class = "main", path = { estate.ports.east, { 600, 150 } } }
