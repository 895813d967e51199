-- A signal plan written by hand. Yellow and all-red are added between the phases.
town.world { size = 256 }

town.road { name = "high", class = "main", path = { { 0, 128 }, { 256, 128 } } }
town.road { name = "mill", class = "main", path = { { 128, 0 }, { 128, 256 } } }
town.junction {
  name = "lights",
  at = { 128, 128 },
  control = "signals",
  phases = {
    -- Both ways along the high street; its left turns are permitted.
    { seconds = 40, green = { { from = "high" } } },
    -- Each side of the mill road alone, so that nobody has to yield.
    { seconds = 15, green = { { from = "mill:start" } } },
    { seconds = 15, green = { { from = "mill:end" } } },
  },
}
