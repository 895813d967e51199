-- A little of everything that has a shape: a bridge, a ford, signals, buildings and woods.
town.world { size = 512, seed = 3, drive = town.param("drive", "right") }
town.terrain { hills = town.param("hills", 10), scale = 500 }
town.river { name = "beck", path = { { 380, 512 }, { 350, 300 }, { 390, 0 } }, width = 14, depth = 1.5 }

town.junction { name = "market", at = { 180, 250 }, control = "signals" }
town.road { name = "high", class = "avenue", path = { { 0, 230 }, { 180, 250 }, { 512, 280 } } }
town.road { name = "north", class = "main", path = { { 170, 0 }, { 180, 250 }, { 200, 400 }, { 120, 512 } } }
town.road { name = "close", path = { { 90, 240 }, { 80, 120 } } }
town.road { name = "farm", class = "track", path = { { 200, 400 }, { 470, 430 } } }

town.lots { name = "homes", area = { at = { 160, 250 }, radius = 140 } }
town.scatter { name = "woods" }
