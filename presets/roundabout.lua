-- A roundabout of four arms, whose entries give way to the ring.

---Metres from the middle of the ring to each port.
local LEAD = 34

local ARMS = { east = { 1, 0, 0 }, north = { 0, 1, 90 }, west = { -1, 0, 180 }, south = { 0, -1, 270 } }

return {
  params = {
    class = "main",
    radius = 16, -- Metres from the centre to the middle of the ring.
  },
  build = function(p)
    local ring = town.junction { name = "ring", at = { 0, 0 }, control = "roundabout", radius = p.radius }
    local reach = p.radius + LEAD
    for name, arm in pairs(ARMS) do
      local port = town.port { name = name, at = { arm[1] * reach, arm[2] * reach }, heading = arm[3] }
      town.road { name = name, class = p.class, path = { port, ring } }
    end
  end,
}
