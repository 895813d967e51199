-- A road climbs out of a wooded valley in hairpins, crosses a col, and winds down toward a lake.
-- Lower the grade, and the climb grows longer.
town.world { size = 1400, seed = 32 }
town.terrain { base = 900, hills = 170, scale = 1100, rivers = 3, lakes = true }

-- Left to itself the road would go round the range, so it is sent over the most level spot on the ridge.
local col = town.land():site { near = { 900, 700 }, within = 90, radius = 6, max_slope = 0.6 }

town.road {
  name = "pass road",
  class = "rural",
  speed = 50,
  radius = 25,
  max_grade = town.param("grade", 0.1, { min = 0.07, max = 0.15 }),
  route = true,
  path = { { 1000, 0 }, assert(col, "the ridge is too sharp to cross"), { 1000, 1400 } },
}

town.scatter { name = "pines", spacing = 8, max_slope = 0.5 }
