-- A main road with a row of closes on its north side.

return {
  params = { closes = 2, spacing = 80 },
  build = function(p)
    local west = town.port { name = "west", at = { 0, 0 }, heading = 180 }
    local east = town.port { name = "east", at = { p.closes * p.spacing, 0 }, heading = 0 }
    town.road { name = "main", class = "main", path = { west, east } }
    for i = 1, p.closes do
      local x = (i - 0.5) * p.spacing
      local close = town.stamp { name = "close" .. i, preset = "cul_de_sac", at = { x, 30 } }
      town.road { name = "mouth" .. i, path = { { x, 0 }, close.ports.entry } }
    end
  end,
}
