-- Crescents and cul-de-sacs round a pond, off a parkway with a parade of shops.
local roundabouts = town.param("roundabouts", 0.25, { min = 0, max = 1 })

town.world { size = 1280, seed = 3 }
town.terrain { hills = 10 }
town.lake { name = "pond", area = { at = { 760, 800 }, radius = 55 } }

town.road { name = "parkway", class = "main", path = { { 0, 420 }, { 560, 520 }, { 1280, 380 } }, radius = 900 }
town.district {
  name = "estate",
  layout = "suburb",
  area = { polygon = { { 120, 160 }, { 1120, 110 }, { 1190, 760 }, { 960, 1160 }, { 300, 1130 }, { 90, 720 } } },
  roundabouts = roundabouts,
}
town.lots {
  name = "parade",
  area = { min = { 480, 440 }, max = { 680, 570 } },
  frontage = { 24, 36 },
  uses = { shop = 1 },
  storeys = { 1, 2 },
}

town.scatter { name = "woods", spacing = 8 }
