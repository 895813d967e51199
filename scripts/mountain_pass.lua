-- A road climbs out of a valley in hairpins, crosses a pass, and winds down the far side.
town.world { size = 1400, seed = 1 }
local hills = town.param("hills", 190, { min = 60, max = 240 })
town.terrain { base = 900, hills = hills, scale = 1100, rivers = 3, lakes = true }

local land = town.land()

-- The highest level ground near the middle is a col or a shoulder, and the road has to go over it.
local summit, highest
for x = 450, 950, 100 do
  for y = 450, 950, 100 do
    local site = land:site { near = { x, y }, within = 70, max_slope = 0.25 }
    if site and (not highest or land:height(site[1], site[2]) > highest) then
      summit, highest = site, land:height(site[1], site[2])
    end
  end
end

---The lowest dry point of the west or the east edge.
---@param x number
---@return number[]
local function way_in(x)
  local best
  for y = 150, 1250, 25 do
    local dry = not (land:water(x, y - 25) or land:water(x, y) or land:water(x, y + 25))
    if dry and (not best or land:height(x, y) < land:height(x, best)) then
      best = y
    end
  end
  return { x, best }
end

town.road {
  name = "pass",
  class = "rural",
  speed = 50,
  radius = 25,
  max_grade = town.param("grade", 0.09, { min = 0.06, max = 0.15 }),
  route = true,
  path = { way_in(0), assert(summit, "there is no level ground to cross"), way_in(1400) },
}
town.scatter { name = "pines", spacing = 8, max_slope = 0.55 }
