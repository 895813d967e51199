-- A random stream depends only on its name and the world's seed. Try `--seed 2`.
town.world { size = 400 }
town.road { name = "high", class = "main", path = { { 0, 100 }, { 400, 100 } } }

for i = 1, 4 do
  -- With a stream for each close, adding one more leaves the others as they were.
  local name = "close" .. i
  local dice = town.random(name)
  local x = 80 * i + dice:float(-12, 12)
  town.road { name = name, class = dice:pick { "street", "lane" }, path = { { x, 100 }, { x, dice:int(200, 350) } } }
end
