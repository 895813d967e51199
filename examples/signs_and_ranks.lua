-- Two equal roads: a rank gives one of them priority, and a sign makes one arm of the other stop.
town.world { size = 256 }

town.road { name = "high", class = "main", path = { { 0, 128 }, { 256, 128 } } }
town.road { name = "mill", class = "main", path = { { 128, 0 }, { 128, 256 } } }
town.junction { name = "cross", at = { 128, 128 }, ranks = { high = 4 }, signs = { ["mill:start"] = "stop" } }

local net = town.bake {}
assert(net:movements({ from = "high" })[1].control == "free")
assert(net:movements({ from = "mill:start" })[1].control == "stop")
assert(net:movements({ from = "mill:end" })[1].control == "give_way")
