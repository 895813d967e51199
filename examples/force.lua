-- A force brings a movement back, whatever removed it.
town.world { size = 160 }
town.road { name = "high", class = "avenue", path = { { 0, 80 }, { 160, 80 } } }
town.road { name = "mill", class = "avenue", path = { { 80, 0 }, { 80, 160 } } }

-- Lane discipline lets only the centre lane turn left. This makes it a double turn.
town.force { from = "high:start", to = "mill:end", from_lane = 1, to_lane = 1 }

for _, turn in ipairs(town.bake({}):movements { from = "high:start", to = "mill:end" }) do
  print(turn.id, turn.forced and "forced" or "kept")
end
