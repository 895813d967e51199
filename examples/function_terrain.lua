-- Ground from a function of x and y: a crater, roughened with noise.
town.world { size = 400, cell = 2 }

local bumps = town.noise { name = "bumps", scale = 90, octaves = 3 }
town.terrain {
  height = function(x, y)
    local from_rim = math.sqrt((x - 200) ^ 2 + (y - 200) ^ 2) - 100
    return 20 + 24 * math.exp(-(from_rim / 45) ^ 2) + 2 * bumps(x, y)
  end,
  lakes = true, -- The crater is a hollow, so it fills.
}
