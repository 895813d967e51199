-- Props along a road: lamps on one sidewalk, and a row of trees on each side.
town.world { size = 300 }
town.road { name = "parade", class = "main", path = { { 0, 100 }, { 170, 110 }, { 300, 220 } } }
town.road { name = "mill", path = { { 90, 0 }, { 110, 300 } } }

-- `offset` is metres to the left of the road's middle, looking along its path; negative is to the right.
town.scatter { name = "lamps", kind = "lamp", along = "parade", offset = -4.5, spacing = 25 }
town.scatter { name = "limes", along = "parade", spacing = 12 }
