-- One district on one kind of land, for `townwright check --seeds`. It fails if the network is split.
local layout = town.param("layout", "organic")
local land = town.param("land", "flat")
local radius = town.param("radius", 300, { min = 100, max = 3000 })
local has_road = town.param("road", true)

local hills = assert(({ flat = 0, gentle = 15, hilly = 60, river = 20 })[land], "land is flat, gentle, hilly or river")
local half = (radius + 100) // 2 * 2
local size = 2 * half
local random = town.random("sweep")

---A place on the world's side, somewhere near its middle.
---@return number
local function somewhere()
  return size * random:float(0.3, 0.7)
end

town.world { size = size, cell = 2 }
town.terrain { hills = hills }
if land == "river" then
  local path = { { somewhere(), size }, { size * random:float(0.4, 0.6), half }, { somewhere(), 0 } }
  town.river { name = "river", path = path, width = random:float(10, 30) }
end
if has_road then
  town.road { name = "high", class = "main", route = true, path = { { 0, somewhere() }, { size, somewhere() } } }
end
town.district { name = "town", layout = layout, area = { at = { half, half }, radius = radius } }

local network = town.bake {}
assert(#network:issues { code = "network_split" } == 0, "the network is split")
