-- 2112 m of coast, rivers, lakes and woods, with eight routed gravel roads between six places.
town.world { size = 2112, seed = 4, sea = 0 }
town.terrain { base = 2, hills = 90, coast = "south", rivers = 3, lakes = true }
town.scatter { name = "woods", spacing = 8 }

local land = town.land()

---A dry, level place near a point.
---@param x number
---@param y number
local function site(x, y)
  return assert(land:site { near = { x, y }, within = 220, max_slope = 0.15 })
end

local ring = { site(320, 620), site(1060, 560), site(1790, 640), site(1790, 1760), site(1060, 1520), site(320, 1790) }
for i, place in ipairs(ring) do
  town.road { name = "ring " .. i, class = "track", route = true, path = { place, ring[i % #ring + 1] } }
end
town.road { name = "short cut", class = "track", route = true, path = { ring[2], ring[5] } }

local way_out = 320 -- The benchmark edits this line under `watch`.
town.road { name = "way out", class = "track", route = true, path = { ring[6], { way_out, 2112 } } }
