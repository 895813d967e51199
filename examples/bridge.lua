-- A road that meets water crosses it on a deck, at least `freeboard` above it.
town.world { size = 200 }
town.river { name = "mill race", path = { { 80, 200 }, { 105, 100 }, { 95, 0 } }, width = 18, depth = 2 }
town.road { name = "high", class = "main", path = { { 0, 80 }, { 200, 120 } } }

for _, span in ipairs(town.grade({ freeboard = 2.5 }):spans { road = "high" }) do
  print(("a %s from %.0f m to %.0f m"):format(span.kind, span.start, span["end"]))
end
