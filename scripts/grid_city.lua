-- A planned city by the sea, with a diagonal boulevard cut through its lattice.
local block = town.param("block", 100, { min = 60, max = 200 })
local angle = town.param("angle", 12, { min = -45, max = 45 })

town.world { size = 1536, seed = 2, sea = 0 }
town.terrain { base = 3, hills = 10, coast = "south" }

town.road { name = "boulevard", class = "avenue", path = { { 0, 1440 }, { 760, 860 }, { 1536, 520 } }, radius = 600 }
town.district {
  name = "city",
  layout = "grid",
  area = { min = { 110, 120 }, max = { 1430, 1400 } },
  block = { block, 0.75 * block },
  angle = angle,
  roundabouts = 0.04,
}

town.scatter { name = "woods", spacing = 10 }
