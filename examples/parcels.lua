-- town.parcels tells a recipe about its lots and buildings. Here the widest lot becomes a park.
town.world { size = { 300, 160 } }
town.road { path = { { 0, 80 }, { 300, 80 } } }
town.lots { frontage = { 14, 34 } }

local widest, width = { 0, 0 }, 0.0
for _, lot in ipairs(town.parcels():lots()) do
  local a, c = lot.outline[1], lot.outline[3]
  if math.abs(a[1] - c[1]) > width then
    widest, width = { (a[1] + c[1]) / 2, (a[2] + c[2]) / 2 }, math.abs(a[1] - c[1])
  end
end
town.lot { at = widest, use = "park" }
assert(town.parcels():building(widest) == nil)
