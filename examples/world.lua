-- The world: how large it is, how fine its heightmap is, and which side traffic keeps to.
town.world { size = { 400, 200 }, cell = 0.5, seed = 12, drive = "left" }

town.road { name = "high", class = "avenue", path = { { 0, 100 }, { 400, 100 } } }
town.road { name = "mill", path = { { 200, 0 }, { 200, 200 } } }
