-- A surface is up to four packs, which come in patches. The first covers half of the road.
town.world { size = 200 }
town.surface { name = "brick", packs = { "#9c5a42", "#8a4c39", "#ab6c50", "#6f5148" } }
town.road { name = "high", surface = "brick", path = { { 0, 100 }, { 200, 100 } } }

-- Naming a built-in surface changes only the keys given.
town.surface { name = "gravel", tint = "#ffd9b0" }
town.road { name = "farm", class = "track", path = { { 100, 100 }, { 130, 200 } } }
