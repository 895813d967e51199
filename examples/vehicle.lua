-- Turns between two roads for trucks have room for a truck's body. Prove it with: townwright drive examples/vehicle.lua
town.world { size = 300 }

town.class { name = "works", like = "main", vehicle = "truck" }
town.road { class = "works", path = { { 0, 150 }, { 300, 150 } } }
town.road { class = "works", path = { { 90, 0 }, { 90, 300 } } }

-- This street is for cars, so its corners stay tight.
town.road { path = { { 220, 0 }, { 220, 300 } } }
