-- A village on a hillside, whose lanes keep to the contours, on a road that finds its own way up.
local hills = town.param("hills", 70, { min = 0, max = 150 })

town.world { size = 1024, seed = 5 }
town.terrain { hills = hills, scale = 1300 }

local land = town.land()
local site = assert(land:site { near = { 512, 512 }, within = 120, max_slope = 0.2 }, "no ground is level enough")
local village = town.district { name = "village", layout = "village", area = { at = site, radius = 370 } }
town.road { name = "pass road", class = "rural", route = true, path = { { 0, 380 }, village, { 1024, 660 } } }

town.scatter { name = "woods", spacing = 7 }
