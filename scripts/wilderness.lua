-- Two kilometres of wooded coast. Gravel roads find their own way between a few places, fording the rivers.
town.world { size = 2112, seed = 4, sea = 0 }
local hills = town.param("hills", 100, { min = 20, max = 160 })
town.terrain { base = 2, hills = hills, coast = "south", rivers = 4, lakes = true }

local land = town.land()

---The nearest dry, level place.
---@param x number
---@param y number
---@return number[]
local function place(x, y)
  local near = land:site { near = { x, y }, within = 160, radius = 20, max_slope = 0.15 }
  return near or assert(land:site { near = { x, y }, within = 500, max_slope = 0.25 }, "there is no level ground")
end

---A place just above the beach.
---@param x number
---@return number[]
local function beach(x)
  local y = 0
  while land:height(x, y) < 1.5 do
    y = y + 5
  end
  return land:site { near = { x, y + 30 }, within = 50, radius = 30, max_slope = 0.2 } or place(x, y + 100)
end

local landing, harbour, cove = beach(400), beach(900), beach(1650)
local mill, lodge, quarry, camp = place(1150, 1100), place(450, 1350), place(1750, 1500), place(950, 1800)

local roads = {
  ["coast road"] = { { 0, beach(40)[2] }, landing, harbour, beach(1300), cove, { 2112, beach(2070)[2] } },
  ["mill road"] = { harbour, mill },
  ["mill to camp"] = { mill, camp },
  ["mill to lodge"] = { mill, lodge },
  ["north road"] = { camp, { 1000, 2112 } },
  ["quarry road"] = { cove, quarry, camp },
  ["west road"] = { lodge, landing },
}
for name, path in pairs(roads) do
  town.road { name = name, class = "track", route = true, path = path }
end

town.scatter { name = "woods", spacing = 8 }
