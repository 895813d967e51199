-- A street crosses a divided road, with signals at each half and no room for a car between them.
town.world { size = 600, cell = 4 }
town.class { name = "half", like = "avenue", lanes = { 2, 0 }, sidewalk = 1.5 }

town.junction { at = { 300, 292 }, control = "signals" }
town.junction { at = { 300, 308 }, control = "signals" }
town.road { name = "out", class = "half", path = { { 0, 292 }, { 600, 292 } } }
town.road { name = "back", class = "half", path = { { 600, 308 }, { 0, 308 } } }
town.road { name = "cross", class = "main", path = { { 300, 0 }, { 300, 600 } } }
