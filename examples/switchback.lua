-- A road that doubles back up a hillside. The bend is filled on its way in and cut on its way out.
town.world { size = 240 }
town.terrain {
  height = function(_, y)
    return 20 + 0.25 * y
  end,
}
town.road {
  name = "climb",
  class = "rural",
  radius = 14,
  path = { { 0, 70 }, { 170, 105 }, { 170, 135 }, { 0, 170 } },
}
