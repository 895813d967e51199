-- A half turn: in from the south on the west side, and out to the south on the east.

return {
  params = {
    class = "rural",
    radius = 14, -- Metres from the centre of the turn to the middle of the road.
    length = 30, -- Metres of straight road before and after it.
  },
  build = function(p)
    assert(p.radius >= 8, "`radius` must be 8 or more")
    assert(p.length >= 10, "`length` must be 10 or more")
    local entry = town.port { name = "entry", at = { -p.radius, -p.length }, heading = 270 }
    local exit = town.port { name = "exit", at = { p.radius, -p.length }, heading = 270 }
    town.road {
      name = "bend",
      class = p.class,
      speed = 25,
      radius = p.radius,
      path = { entry, { -p.radius, p.radius }, { p.radius, p.radius }, exit },
    }
  end,
}
