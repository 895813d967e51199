-- One district that fills a flat world.
local radius = town.param("radius", 2850, { min = 100, max = 10000 })
local half = (radius + 150) // 4 * 4
town.world { size = 2 * half, cell = town.param("cell", 4) }

local lots = town.param("lots", false) and {}
local area = { at = { half, half }, radius = radius }
town.district { name = "city", layout = town.param("layout", "organic"), area = area, lots = lots }
