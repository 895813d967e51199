-- One organic district that fills a flat world.
local radius = town.param("radius", 2850, { min = 100, max = 10000 })
local half = (radius + 150) // 4 * 4
town.world { size = 2 * half, cell = town.param("cell", 4) }

local lots = town.param("lots", false) and {}
town.district { name = "city", layout = "organic", area = { at = { half, half }, radius = radius }, lots = lots }
