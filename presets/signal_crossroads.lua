-- A crossroads with traffic lights, whose approaches have a pocket for the turn across traffic.

---Metres from the end of each pocket to the port, for its taper and some plain road.
local LEAD = 40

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
    local pockets = {}
    for name in pairs(ARMS) do
      pockets[name .. "_approach"] = p.turn_lane
    end
    local centre = town.junction { name = "centre", at = { 0, 0 }, size = size, control = "signals", pockets = pockets }
    local reach = size + p.turn_lane + LEAD
    for name, arm in pairs(ARMS) do
      local port = town.port { name = name, at = { arm[1] * reach, arm[2] * reach }, heading = arm[3] }
      town.road { name = name .. "_approach", class = p.class, lanes = { p.lanes, p.lanes }, path = { port, centre } }
    end
  end,
}
