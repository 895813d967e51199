-- Each signal starts its plan as late as a car takes to get there, so that eastbound traffic meets only green.
town.world { size = { 800, 200 } }

town.road { name = "high", class = "main", speed = 45, path = { { 0, 100 }, { 800, 100 } } }
for x = 150, 650, 250 do
  town.road { path = { { x, 0 }, { x, 200 } } }
  town.junction { at = { x, 100 }, control = "signals", offset = (x - 150) / (45 / 3.6) }
end
