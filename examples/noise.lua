-- Noise is a smooth random function of a place, between -1 and 1.
town.world { size = 500 }

local sway = town.noise { name = "sway", scale = 250, octaves = 2 }

local path = {}
for x = 0, 500, 50 do
  table.insert(path, { x, 250 + 70 * sway(x, 0) })
end
town.road { name = "drove", class = "rural", path = path }
