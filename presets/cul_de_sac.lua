-- A dead-end street that runs north from its port to a turning loop.

---Metres from the street's middle to the back of its lots.
local LOT_REACH = 36

return {
  params = {
    class = "street",
    length = 70, -- Metres from the port to the loop.
    houses = false, -- Lines it with houses.
  },
  build = function(p)
    assert(p.length >= 30, "`length` must be 30 or more")
    local entry = town.port { name = "entry", at = { 0, 0 }, heading = 270 }
    town.road { name = "close", class = p.class, path = { entry, { 0, p.length } } }
    if p.houses then
      local area = { min = { -LOT_REACH, 0 }, max = { LOT_REACH, p.length + LOT_REACH } }
      town.lots { name = "houses", area = area, uses = { house = 1 } }
    end
  end,
}
