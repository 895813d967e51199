-- A stamp places a preset. `townwright presets` lists them, with their ports and parameters.
town.world { size = 500 }

local gate = town.stamp {
  name = "gate",
  preset = "roundabout",
  at = { 250, 250 },
  rotate = 15,
  params = { radius = 20 },
}

-- A road leaves a port along the port's heading.
town.road { name = "west", class = "main", path = { gate.ports.west, { 0, 250 } } }
town.road { name = "east", class = "main", path = { gate.ports.east, { 500, 250 } } }
town.road { name = "south", class = "main", path = { gate.ports.south, { 250, 0 } } }

-- `attach` places a stamp by one of its ports.
town.stamp { name = "close", preset = "cul_de_sac", attach = { entry = gate.ports.north } }
