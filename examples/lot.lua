-- town.lot changes the lot under a point, and no other.
town.world { size = { 300, 160 } }
town.road { path = { { 0, 80 }, { 300, 80 } } }
town.lots { frontage = 20, depth = 30 }

town.lot { at = { 150, 100 }, use = "office", storeys = 6, roof = "flat" }
town.lot { at = { 110, 60 }, use = "park" }
town.lot { at = { 210, 60 }, building = false }
