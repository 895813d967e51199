-- A market town where two roads cross a river: an old core, a planned quarter, a suburb, and woods beyond.
local hills = town.param("hills", 22, { min = 0, max = 60 })
local core = town.param("core_radius", 400, { min = 200, max = 450 })
local irregularity = town.param("irregularity", 0.6, { min = 0, max = 1 })
local roundabouts = town.param("roundabouts", 0.15, { min = 0, max = 1 })

town.world { size = 1536, seed = 4 }
town.terrain { hills = hills, scale = 1400 }
town.river {
  name = "the Wend",
  path = { { 380, 1536 }, { 520, 1220 }, { 470, 960 }, { 560, 700 }, { 500, 420 }, { 620, 180 }, { 600, 0 } },
  width = 22,
  depth = 2,
}

town.road {
  name = "high street",
  class = "main",
  radius = 300,
  path = { { 0, 690 }, { 330, 740 }, { 740, 790 }, { 1100, 760 }, { 1536, 880 } },
}
town.road {
  name = "north road",
  class = "main",
  radius = 300,
  path = { { 900, 1536 }, { 800, 1150 }, { 730, 780 }, { 800, 420 }, { 960, 0 } },
}

town.district {
  name = "old town",
  layout = "organic",
  area = { at = { 690, 780 }, radius = core },
  irregularity = irregularity,
}
town.district {
  name = "station quarter",
  layout = "grid",
  area = { polygon = { { 700, 230 }, { 1130, 330 }, { 1130, 620 }, { 960, 600 }, { 840, 470 }, { 660, 440 } } },
  block = { 90, 68 },
  lots = { storeys = { 2, 4 } },
}
town.district {
  name = "upper fields",
  layout = "suburb",
  area = { polygon = { { 1020, 640 }, { 1400, 600 }, { 1420, 1050 }, { 1180, 1330 }, { 680, 1360 }, { 660, 1130 },
    { 940, 1040 } } },
  roundabouts = roundabouts,
}
town.lots { name = "west end", area = { min = { 120, 640 }, max = { 350, 820 } }, frontage = { 20, 34 } }

town.scatter { name = "woods", spacing = 8 }
