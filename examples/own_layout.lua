-- A layout of your own: a fishbone of wandering streets off a spine, which ends at a stamped square.
town.world { size = { 800, 480 } }
local sway = town.noise { name = "sway", scale = 400 }

local square = town.stamp { name = "market", preset = "town_square", at = { 640, 240 } }
town.road { name = "spine", class = "main", path = { { 0, 240 }, square.ports.west } }
town.road { name = "east", class = "main", path = { square.ports.east, { 800, 240 } } }
town.road { name = "north", path = { square.ports.north, { 640, 420 } } }
town.road { name = "south", path = { square.ports.south, { 640, 60 } } }

for rib = 1, 6 do
  local x, path = 20 + 80 * rib, {}
  for y = 60, 420, 60 do
    table.insert(path, { x + 22 * sway(x, y), y })
  end
  town.road { name = "rib " .. rib, path = path, radius = 150 }
end

town.lots { name = "houses", area = { min = { 40, 20 }, max = { 760, 460 } } }
