-- A given size is obeyed. Turns that no longer fit are removed, and the warning gives the size that keeps them.
town.world { size = 160 }
local cross = town.junction { name = "cross", at = { 80, 80 }, size = 6 }
town.road { name = "high", class = "main", path = { { 0, 80 }, { 160, 80 } } }
town.road { name = "mill", class = "main", path = { { 80, 0 }, { 80, 160 } } }

print(town.bake({}):issues({ code = "missing_movement" })[1].hint)
cross:set { size = 6.8 }
