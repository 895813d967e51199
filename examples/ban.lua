-- A ban removes the movements that it names, and their lanes are shared among the exits that remain.
town.world { size = 160 }
town.road { name = "high", class = "avenue", path = { { 0, 80 }, { 160, 80 } } }
town.road { name = "mill", class = "main", path = { { 80, 0 }, { 80, 160 } } }

-- Coming from the start of `high`, the west, nobody may turn toward the end of `mill`, the north.
town.ban { from = "high:start", to = "mill:end" }

for _, gone in ipairs(town.bake({}):removed { from = "high:start", to = "mill:end" }) do
  print(gone.from, gone.to, gone.reason)
end
