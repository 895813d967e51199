-- A lake fills to the lowest point of its rim, unless it is given a level: then low shores are banked up.
town.world { size = 400 }
town.terrain { hills = 12 }

town.lake { name = "mere", area = { at = { 130, 250 }, radius = 70 }, depth = 4 }
town.lake { name = "reservoir", area = { min = { 260, 70 }, max = { 340, 130 } }, level = 26 }
