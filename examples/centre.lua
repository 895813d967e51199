-- `centre` fixes the point that a district is laid out from, wherever its area and its roads go.
town.world { size = 800, cell = 2 }
town.district { layout = "radial", area = { min = { 60, 60 }, max = { 740, 740 } }, centre = { 260, 280 } }
