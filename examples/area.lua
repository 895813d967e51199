-- town.area reserves ground: no generated street, lot or building enters it.
town.world { size = 800, cell = 2 }
town.road { class = "main", path = { { 0, 290 }, { 800, 310 } } }
town.district { layout = "organic", area = { at = { 400, 400 }, radius = 330 } }
town.scatter {}

town.area { name = "common", use = "park", area = { at = { 560, 520 }, radius = 55 } }
-- A square near the middle becomes the centre, and gets streets round it.
town.area { name = "market", use = "square", surface = "cobbles", area = { min = { 370, 400 }, max = { 440, 450 } } }
