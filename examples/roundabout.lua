-- Any junction can be a roundabout. Without `radius`, the ring is the least that has room for its entries
-- and their splitter islands.
town.world { size = 200 }
local circus = town.junction { name = "circus", at = { 100, 100 }, control = "roundabout" }

town.road { name = "high", class = "avenue", path = { { 0, 100 }, circus, { 200, 110 } } }
town.road { name = "mill", class = "main", path = { circus, { 150, 0 } } }
town.road { name = "church", path = { circus, { 115, 200 } } }
town.road { name = "well", path = { circus, { 30, 0 } } }
