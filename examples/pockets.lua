-- A pocket is a lane for the turn across traffic. It comes out of the median, or else widens the road.
town.world { size = 300 }

town.road { name = "grand", class = "boulevard", path = { { 0, 150 }, { 300, 150 } } }
town.road { name = "mill", class = "main", path = { { 150, 0 }, { 150, 300 } } }

-- `pockets = true` gives one to every arm.
town.junction { at = { 150, 150 }, control = "signals", pockets = { grand = 50, ["mill:start"] = 20 } }
