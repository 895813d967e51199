-- A track runs down into the water and out again. `water = "ford"` does the same for any class.
town.world { size = 200 }
town.terrain {
  height = function(x, y)
    return 20 + 0.01 * y + math.min(2.5, 0.12 * math.abs(x - 100))
  end,
}
town.river { name = "beck", path = { { 95, 200 }, { 102, 100 }, { 98, 0 } }, width = 10, depth = 0.4 }
town.road { name = "drove", class = "track", path = { { 0, 85 }, { 200, 115 } } }

assert(#town.grade({}):spans { kind = "ford" } == 1)
