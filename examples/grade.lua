-- A road over a ridge and a hollow: it holds its grade through a cutting and along an embankment.
town.world { size = 300 }
town.terrain {
  height = function(x, y)
    return 30 + 7 * math.sin((x + 0.3 * y - 90) / 24) + 0.05 * y
  end,
}
town.road { name = "high", class = "main", path = { { 0, 120 }, { 150, 160 }, { 300, 150 } } }

-- Banks run 2 m for each metre of rise, and the bed is wide enough for an engine that draws every sample.
local stats = town.grade({ bank = 2, mesh_step = 1 }).stats
print(("cut %.0f m³, fill %.0f m³, steepest grade %.3f"):format(stats.cut_volume, stats.fill_volume, stats.max_grade))
