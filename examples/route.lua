-- Routed roads find their own way. The second shares the first as far as that helps, and then branches off.
town.world { size = 800, cell = 2, seed = 2 }
town.terrain { hills = 60, rivers = 1 }

town.road { name = "through", class = "rural", route = true, path = { { 0, 300 }, { 800, 420 } } }
town.road { name = "hill farm", class = "track", route = true, path = { { 0, 300 }, { 560, 700 } } }
