-- A recipe can look at its own town, change something and look again.
town.world { size = 300 }
town.terrain { hills = 8 }

local cross = town.junction { name = "cross", at = { 150, 150 }, size = 6 }
town.road { name = "high", class = "main", path = { { 0, 150 }, { 300, 150 } } }
town.road { name = "mill", class = "main", path = { { 150, 0 }, { 150, 300 } } }

for _, lost in ipairs(town.bake({}):missing { at = cross }) do
  print(("%s to %s: %s"):format(lost.from, lost.to, lost.reason))
  cross:set { size = lost.size_needed }
end

local net = town.bake {}
assert(net.ok and #net:missing { at = cross } == 0)
assert(net:path { from = "high", to = "mill" })

print(("%.0f cubic metres dug"):format(town.grade({}).stats.cut_volume))
