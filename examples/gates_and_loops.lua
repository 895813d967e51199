-- An end that meets nothing is a gate on the world's edge or with `ends = "open"`. Any other gets a turning loop.
town.world { size = 160 }
town.road { name = "high", class = "main", path = { { 0, 50 }, { 160, 50 } } }
town.road { name = "close", path = { { 50, 50 }, { 50, 120 } } }
town.road { name = "depot", path = { { 110, 50 }, { 110, 120 } }, ends = "open" }

for _, junction in ipairs(town.bake({}):junctions()) do
  print(junction.id, junction.kind)
end
