-- A third number pins the height of a point. The road climbs to it within its grade, and settles again beyond.
town.world { size = 300 }
town.road { name = "causeway", path = { { 0, 150 }, { 120, 150, 25 }, { 180, 150, 25 }, { 300, 150 } } }

local ground = town.grade {}
assert(math.abs(ground:height(150, 150) - 25) < 0.05)
assert(math.abs(ground:height(20, 150) - 20) < 0.05)
