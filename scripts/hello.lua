-- A town on a road through gentle hills. Change a number, save, and look again.
town.world { size = 1024, seed = 7 }
town.terrain { hills = 18 }
town.road { name = "high street", class = "main", path = { { 0, 440 }, { 380, 500 }, { 640, 520 }, { 1024, 640 } } }
town.district { name = "centre", layout = "organic", area = { at = { 512, 512 }, radius = 400 } }
town.scatter { name = "woods", spacing = 9 }
