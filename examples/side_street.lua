-- A road in a path stands for its nearest point. Move the high street, and the others follow it.
town.world { size = 400 }

local high = town.road { name = "high", class = "main", path = { { 0, 260 }, { 200, 300 }, { 400, 250 } } }
local back = town.road { name = "back", path = { high, { 80, 120 }, { 320, 120 }, high } }
town.road { name = "mill", path = { { 200, 0 }, back, high } }
