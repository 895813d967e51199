-- Eight kilometres of coast, with three towns on the best ground and roads that find their own way between them.
town.world { size = 8192, cell = town.param("cell", 4), seed = 3, sea = 0 }
town.terrain { base = 4, hills = 110, coast = "west", rivers = 3, lakes = true }

local land = town.land()

---A district on the most level dry ground near a point.
---@param name string
---@param layout string
---@param near number[]
---@param radius number
local function settle(name, layout, near, radius)
  local at = land:site { near = near, within = 900, radius = 150, max_slope = 0.15 }
  assert(at, "there is no level ground for " .. name)
  return town.district { name = name, layout = layout, area = { at = at, radius = radius } }
end

local port = settle("port", "grid", { 2000, 2600 }, 700)
local market = settle("market", "organic", { 4300, 5200 }, 650)
local upland = settle("upland", "village", { 6200, 2600 }, 450)

town.road { name = "coast road", class = "rural", route = true, path = { { 2600, 0 }, port, market, { 4600, 8192 } } }
town.road { name = "hill road", class = "rural", route = true, path = { market, upland, { 8192, 2000 } } }

town.scatter { name = "woods", spacing = 16 }
