-- A declaration returns a handle. It stands for the thing in other calls, and can change or remove it.
town.world { size = 400 }

local cross = town.junction { name = "cross", at = { 200, 200 } }
local high = town.road { name = "high", class = "main", path = { { 0, 200 }, cross, { 400, 200 } } }
local mill = town.road { name = "mill", path = { { 240, 0 }, cross } }
local spare = town.road { name = "spare", path = { cross, { 200, 400 } } }

-- The roads that name a junction follow it.
cross:set { at = { 240, 220 } }
mill:set { class = "lane" }
spare:remove()

town.ban { at = cross, from = mill, to = high.name .. ":start" }
