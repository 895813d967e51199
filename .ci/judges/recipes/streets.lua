-- Every kind of strip and of junction key, for cars, buses, bicycles and people to use together.
town.world { size = { 1700, 800 }, cell = 4, drive = town.param("drive", "right") }
town.terrain { hills = town.param("hills", 0) }

town.class { name = "busway", like = "main", vehicle = "bus", section = { forward = { "drive", "bus", "sidewalk" } } }
town.class { name = "shared", like = "main", section = { forward = { "drive", "cycle", "sidewalk" } } }

town.road { name = "grand", class = "boulevard", vehicle = "bus", path = { { 0, 200 }, { 1700, 200 } } }
town.road { name = "north", class = "avenue", path = { { 0, 600 }, { 1700, 600 } }, changes = {
  { from = 420, to = 520, lanes = { 1, 1 }, speed = 30 },
  { from = 1250, to = 1330, section = { median = 2, forward = { "drive", "drive", "cycle", "sidewalk" } } },
} }

town.junction { name = "cross", at = { 250, 200 }, control = "signals", pockets = true }
town.road { name = "west", class = "boulevard", path = { { 250, 0 }, { 250, 450 } } }
town.road { name = "link", class = "shared", path = { { 250, 450 }, { 250, 800 } } }

town.junction { name = "closed", at = { 520, 200 }, median = "closed" }
town.road { name = "close", path = { { 520, 200 }, { 520, 380 } } }
town.road { name = "cut", class = "footpath", path = { { 520, 380 }, { 640, 480 }, { 660, 600 } } }

town.junction { name = "depot", at = { 800, 200 }, control = "signals", u_turns = true, offset = 20 }
town.road { name = "bus", class = "busway", path = { { 800, 0 }, { 800, 800 } } }

town.junction { name = "ring", at = { 1050, 600 }, control = "roundabout" }
town.road { name = "east", class = "avenue", path = { { 1050, 200 }, { 1050, 800 } } }
town.road { name = "track", class = "cycleway", path = { { 800, 400 }, { 1050, 400 } } }
town.crosswalk { name = "zebra", at = { 120, 600 } }
town.crosswalk { name = "pelican", at = { 1250, 200 }, control = "signals" }
town.road { name = "stub", class = "boulevard", path = { { 1400, 200 }, { 1400, 420 } } }

-- Two signals that one car cannot wait between.
town.junction { name = "first", at = { 1500, 600 }, control = "signals" }
town.junction { name = "second", at = { 1530, 600 }, control = "signals" }
town.road { name = "up", class = "main", lanes = { 2, 0 }, path = { { 1500, 800 }, { 1500, 600 }, { 1500, 200 } } }
town.road { name = "down", class = "main", lanes = { 1, 0 }, path = { { 1600, 200 }, { 1530, 400 }, { 1530, 800 } } }
