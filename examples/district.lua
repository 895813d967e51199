-- A district grows streets, lots and buildings from the roads that enter it.
-- Try `--set layout=grid`, or radial, suburb or village.
town.world { size = 640 }
town.road { name = "high", class = "main", path = { { 0, 300 }, { 640, 340 } } }
town.district {
  name = "centre",
  layout = town.param("layout", "organic"),
  area = { at = { 320, 320 }, radius = 270 },
  seed = 1, -- Another number gives this district other streets, and changes nothing else.
}
