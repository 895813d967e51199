-- A road leaves a lakeside valley, climbs to a pass, and comes down the far side in hairpins.
-- Lower the grade, and the climb grows longer.
town.world { size = 1400, seed = 32 }
town.terrain { base = 900, hills = 190, scale = 1100, rivers = 3, lakes = true }

town.road {
  name = "pass road",
  class = "rural",
  speed = 50,
  radius = 25,
  max_grade = town.param("grade", 0.1, { min = 0.06, max = 0.15 }),
  route = true,
  path = { { town.param("south", 1100), 0 }, { town.param("north", 1200), 1400 } },
}

town.scatter { name = "pines", spacing = 8, max_slope = 0.5 }
