-- A paved square with a one-way street round it, and a street arriving at the middle of each side.

---Metres from the square's street to each port.
local LEAD = 30
---Metres of the curve at each corner of the square.
local CORNER = 9

return {
  params = {
    class = "street",
    width = 70, -- Metres between the middles of the east and west sides.
    depth = 56, -- The same from north to south.
    one_way = true,
  },
  build = function(p, place)
    assert(p.width >= 50 and p.depth >= 50, "`width` and `depth` must be 50 or more")
    local x, y = p.width / 2, p.depth / 2
    local sides = {
      { name = "east", at = { x, 0 }, port = { x + LEAD, 0 }, corner = { x, y } },
      { name = "north", at = { 0, y }, port = { 0, y + LEAD }, corner = { -x, y } },
      { name = "west", at = { -x, 0 }, port = { -x - LEAD, 0 }, corner = { -x, -y } },
      { name = "south", at = { 0, -y }, port = { 0, -y - LEAD }, corner = { x, -y } },
    }
    local round = {}
    for index, side in ipairs(sides) do
      local port = town.port { name = side.name, at = side.port, heading = 90 * (index - 1) }
      local mouth = town.junction { name = side.name .. "_side", at = side.at, signs = { [side.name] = "give_way" } }
      town.road { name = side.name, class = p.class, path = { port, mouth } }
      table.insert(round, mouth)
      table.insert(round, side.corner)
    end
    table.insert(round, round[1])

    -- The path runs anticlockwise, as traffic does round an island where it keeps to the right.
    local one_way = place.drive == "right" and { 1, 0 } or { 0, 1 }
    town.road {
      name = "square",
      class = p.class,
      path = round,
      lanes = p.one_way and one_way or nil,
      lane_width = p.one_way and 4.5 or nil,
      radius = CORNER,
      speed = 20,
      surface = "cobbles",
    }
    town.lots { name = "square", area = { min = { -x, -y }, max = { x, y } }, uses = { square = 1 } }
  end,
}
