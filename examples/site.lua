-- Ask the land for a dry, level place, and the recipe suits every seed.
town.world { size = 600, cell = 2 }
town.terrain { hills = 45, rivers = 1 }

local farm = town.land():site { near = { 300, 350 }, within = 150, radius = 25, max_slope = 0.15 }
assert(farm, "there is no room for a farm")
town.road { class = "track", route = true, path = { { 0, 200 }, farm } }
