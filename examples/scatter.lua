-- Trees come in woods and clearings, and keep off the road and the river. Other kinds are strewn evenly.
town.world { size = 600, seed = 2 }
town.terrain { hills = 25, rivers = 1 }
town.road { name = "drove", class = "track", route = true, path = { { 0, 250 }, { 600, 380 } } }

town.scatter { name = "woods", spacing = 7, max_slope = 0.5 }
town.scatter { name = "boulders", kind = "rock", area = { at = { 150, 450 }, radius = 70 }, spacing = 15 }
