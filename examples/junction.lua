-- Roads meet by themselves. Declare a junction to name it, size it or choose its rules.
town.world { size = { 500, 300 } }

town.road { name = "high", class = "main", path = { { 0, 150 }, { 500, 150 } } }

-- It takes the roads that pass through its point...
town.junction { name = "market", at = { 150, 150 }, size = 14, control = "signals" }
town.road { name = "mill", class = "main", path = { { 150, 0 }, { 150, 300 } } }

-- ...and those that name it.
local green = town.junction { name = "green", at = { 350, 150 }, signs = { church = "stop" } }
town.road { name = "church", path = { green, { 400, 300 } } }
