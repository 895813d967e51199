-- Run `townwright watch town.lua`, change a number, and save.
-- Metres, x east and y north. Hover over any call or key in your editor to read what it does.

town.world { size = 800, seed = 3 }
town.terrain { hills = town.param("hills", 14, { min = 0, max = 60 }) }

-- Roads that cross or touch meet in a junction.
town.road { name = "high", class = "main", path = { { 0, 330 }, { 330, 360 }, { 800, 440 } } }

-- A district grows streets, lots and houses from the roads that enter it.
town.district { name = "centre", layout = "organic", area = { at = { 300, 370 }, radius = 210 } }

-- A stamp places a ready-made junction. `townwright presets` lists them.
local gate = town.stamp { name = "gate", preset = "roundabout", at = { 660, 190 } }
town.road { name = "link", class = "main", path = { gate.ports.north, { 660, 416 } } }
town.road { name = "coast", class = "main", path = { gate.ports.east, { 800, 190 } } }
town.road { name = "valley", class = "main", path = { gate.ports.south, { 660, 0 } } }
town.stamp { name = "close", preset = "cul_de_sac", attach = { entry = gate.ports.west }, params = { houses = true } }

town.scatter { name = "woods", spacing = 14 }
