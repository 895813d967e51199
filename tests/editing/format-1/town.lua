-- The recipe of a lock of format 1, which has every kind of line.
town.world { size = 420, cell = 4, seed = 2 }
town.terrain { hills = 4 }
town.lake { area = { at = { 40, 300 }, radius = 18 } }
town.road { name = "high", class = "main", path = { { 0, 200 }, { 420, 210 } } }
town.road { name = "lane", class = "track", route = true, path = { { 10, 20 }, { 400, 30, 20 }, { 405, 209.6 } } }
town.district {
  name = "core",
  layout = "grid",
  area = { min = { 50, 90 }, max = { 330, 330 } },
  roundabouts = 1,
  lots = { frontage = { 30, 40 } },
}
town.lots { name = "farms", frontage = 50, area = { min = { 0, 0 }, max = { 150, 70 } } }
