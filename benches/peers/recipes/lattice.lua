-- Signalled 2+2 crossroads 100 m apart, each moved at random and declared one by one.
local side = town.param("side", 100, { min = 2, max = 400 })
town.world { size = (side + 1) * 100, cell = 10 }

local shake = town.random("shake")
local nodes = {}
for column = 1, side do
  nodes[column] = {}
  for row = 1, side do
    local at = { column * 100 + shake:float(-15, 15), row * 100 + shake:float(-15, 15) }
    nodes[column][row] = town.junction { name = column .. "_" .. row, at = at, control = "signals" }
  end
end

for a = 1, side do
  for b = 1, side - 1 do
    town.road { name = "e" .. b .. "_" .. a, class = "avenue", path = { nodes[b][a], nodes[b + 1][a] } }
    town.road { name = "n" .. a .. "_" .. b, class = "avenue", path = { nodes[a][b], nodes[a][b + 1] } }
  end
end
