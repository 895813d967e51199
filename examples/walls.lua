-- The hill steepens to the east. Where a bank can no longer meet it within `reach`, a wall takes over.
town.world { size = 200 }
town.terrain {
  height = function(x, y)
    return 120 + (0.2 + 0.004 * x) * (y - 100)
  end,
}
town.road { name = "ledge", class = "lane", path = { { 0, 100 }, { 200, 100 } } }

print(("%.0f m of wall"):format(town.grade({ reach = 15 }).stats.wall_length))
