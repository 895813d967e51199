-- A class says what a kind of road is like. Keys left out come from the class that it is `like`.
town.world { size = 400 }

town.class { name = "parade", like = "avenue", lanes = { 3, 3 }, sidewalk = 5 }
town.class { name = "one_way", lanes = { 1, 0 }, lane_width = 4, surface = "cobbles" }

-- The name of a built-in class changes that class.
town.class { name = "street", speed = 20 }

town.road { class = "parade", path = { { 0, 200 }, { 400, 200 } } }
town.road { class = "one_way", path = { { 120, 0 }, { 120, 400 } } }
town.road { class = "street", path = { { 280, 0 }, { 280, 400 } } }
