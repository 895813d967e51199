-- A crossroads with traffic lights, whose approaches widen into a lane of their own for the turn across traffic.

---Metres over which the road widens.
local TAPER = 24
---Metres of plain road before the port.
local LEAD = 16

local ARMS = { east = { 1, 0, 0 }, north = { 0, 1, 90 }, west = { -1, 0, 180 }, south = { 0, -1, 270 } }

return {
  params = {
    class = "main",
    lanes = 1, -- Through lanes each way.
    turn_lane = 27, -- Metres of queue that each turn lane holds.
  },
  build = function(p)
    assert(p.turn_lane >= 10, "`turn_lane` must be 10 or more")
    -- This leaves room for opposite turns to pass in front of each other.
    local size = 9.5 + 3.5 * p.lanes
    local centre = town.junction { name = "centre", at = { 0, 0 }, size = size, control = "signals" }
    local widening = size + p.turn_lane + TAPER / 2
    local reach = widening + TAPER / 2 + LEAD
    for name, arm in pairs(ARMS) do
      local x, y, heading = arm[1], arm[2], arm[3]
      local port = town.port { name = name, at = { x * reach, y * reach }, heading = heading }
      local taper = town.junction { name = name .. "_taper", at = { x * widening, y * widening }, size = TAPER / 2 }
      town.road { name = name, class = p.class, lanes = { p.lanes, p.lanes }, path = { port, taper } }
      town.road {
        name = name .. "_approach",
        class = p.class,
        lanes = { p.lanes + 1, p.lanes },
        path = { taper, centre },
      }
    end
  end,
}
