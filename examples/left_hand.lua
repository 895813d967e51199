-- Driving on the left mirrors lanes, turns, right of way and roundabouts.
town.world { size = 320, drive = "left" }

town.road { name = "high", class = "avenue", path = { { 0, 160 }, { 320, 160 } } }
town.road { name = "mill", class = "main", path = { { 90, 0 }, { 90, 320 } } }
town.road { name = "park", class = "main", path = { { 220, 0 }, { 220, 320 } } }
town.junction { name = "circus", at = { 220, 160 }, control = "roundabout" }

-- Lane 1 is still the kerb lane, which now turns left.
assert(town.bake({}):movements({ from = "high:start", to = "mill:end", from_lane = 1 })[1].turn == "left")
