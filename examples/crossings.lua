-- With `crossings = false`, connectors are removed until no two cross. Turns across traffic go first.
town.world { size = 160 }
town.junction { name = "cross", at = { 80, 80 }, crossings = false }
town.road { name = "high", class = "main", path = { { 0, 80 }, { 160, 80 } } }
town.road { name = "mill", path = { { 80, 0 }, { 80, 160 } } }

for _, pair in ipairs(town.bake({}):missing { at = "cross" }) do
  print(pair.from, pair.to, pair.reason)
end
