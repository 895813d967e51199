-- 8193 by 8193 samples with three towns, for the memory that the largest worlds take.
town.world { size = 8192, seed = 3, sea = 0 }
town.terrain { base = 4, hills = 120, coast = "west", rivers = 3, lakes = true }
town.scatter { name = "woods", spacing = 12 }

local land = town.land()
local towns = {}
for i, layout in ipairs { "organic", "grid", "village" } do
  local at = assert(land:site { near = { 1200 + 1600 * i, i == 2 and 5800 or 2800 }, within = 700 })
  towns[i] = town.district { name = layout, layout = layout, area = { at = at, radius = 550 } }
end
town.road { name = "north road", class = "rural", route = true, path = { towns[1], towns[2] } }
town.road { name = "east road", class = "rural", route = true, path = { towns[2], towns[3] } }
