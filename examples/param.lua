-- A parameter is a value that can be changed without editing the recipe: with `--set streets=5`, or in the viewer.
local streets = town.param("streets", 3, { min = 1, max = 6 })
local class = town.param("class", "main")
local hilly = town.param("hilly", true)

town.world { size = 400 }
town.terrain { hills = hilly and 8 or 0 }

town.road { name = "high", class = class, path = { { 0, 200 }, { 400, 200 } } }
for i = 1, streets do
  local x = 400 * i / (streets + 1)
  town.road { name = "street" .. i, path = { { x, 0 }, { x, 400 } } }
end
