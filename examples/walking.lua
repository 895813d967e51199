-- People have a network of their own: sidewalks, corners, crosswalks and footpaths.
town.world { size = 300 }

town.road { name = "low", path = { { 0, 80 }, { 300, 80 } } }
town.road { name = "top", class = "main", path = { { 0, 220 }, { 300, 220 } } }
town.road { name = "steps", class = "footpath", path = { { 130, 80 }, { 170, 220 } } }
town.crosswalk { at = { 60, 80 } }
town.crosswalk { at = { 240, 220 }, control = "signals" }

print(table.concat(assert(town.bake({}):path { from = "low", to = "top", mode = "walk" }), "  "))
