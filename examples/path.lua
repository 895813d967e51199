-- Asking for a drive between two roads, before and after a ban.
town.world { size = 320 }

town.road { name = "low", path = { { 0, 80 }, { 320, 80 } } }
town.road { name = "top", path = { { 0, 240 }, { 320, 240 } } }
town.road { name = "direct", path = { { 80, 80 }, { 80, 240 } } }
town.road { name = "scenic", path = { { 200, 80 }, { 270, 160 }, { 200, 240 } } }

local function show()
  print(table.concat(assert(town.bake({}):path { from = "low", to = "top" }), "  "))
end

show()
town.ban { from = "low", to = "direct" }
show()
