-- Hills with a road across them, for scaling the samples and the trees.
local size = town.param("size", 1024)
town.world { size = size }
town.terrain { hills = 30, scale = 600 }
town.road { class = "rural", path = { { 0, size * 0.4 }, { size * 0.5, size * 0.55 }, { size, size * 0.45 } } }

local spacing = town.param("spacing", 0)
if spacing > 0 then
  town.scatter { spacing = spacing }
end
