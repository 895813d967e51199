-- Names that XML and SUMO's ids have no room for.
town.world { size = 600, cell = 4 }

town.road { name = [[St John's "High" <Road> & Co]], class = "main", path = { { 0, 300 }, { 600, 300 } } }
for number, name in ipairs { "улица Мира", "銀座通り", "-a->b; c,d|e\\f", "100%20 #2" } do
  local x = 120 * number
  town.road { name = name, path = { { x, 0 }, { x, 600 } } }
  town.junction { name = name .. " ]]>", at = { x, 300 }, control = number % 2 == 0 and "signals" or "roundabout" }
end
