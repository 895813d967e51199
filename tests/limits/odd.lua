-- An odd recipe for each seed: repeated points, roads on top of one another, and numbers at the ends of their ranges.
-- `--set show=true` prints it as a plain recipe.

local random, show = town.random("odd"), town.param("show", false)
local SIZE = 320

local function text(value)
  if type(value) ~= "table" then
    return (type(value) == "string" and "%q" or "%s"):format(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (type(key) == "string" and ("[%q] = "):format(key) or "") .. text(item)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

local function declare(call, keys)
  if show then
    print(("town.%s %s"):format(call, text(keys)))
  end
  town[call](keys)
end

local function chance(share) return random:float() < share end
local function any(...) return random:pick { ... } end

---One of the values now and then, and otherwise nil.
local function odd(...)
  if chance(0.14) then
    return any(...)
  end
end

local function times(most, body)
  for i = 1, random:int(0, most) do
    body(i)
  end
end

local used = {}

---Anywhere, or on or beside a point that is in use.
local function point()
  local at = { random:int(0, 16) * SIZE / 16, random:int(0, 16) * SIZE / 16 }
  if #used > 0 and chance(0.15) then
    local old = random:pick(used)
    at = { old[1] + any(0, 0, 1e-9, 0.001, 0.5, 3), old[2] + any(0, 0, -1e-4, 1, 8) }
  elseif chance(0.6) then
    at = { random:int(-10, SIZE + 10), random:int(10, SIZE - 10) }
  end
  used[#used + 1] = at
  return { at[1], at[2], chance(0.04) and any(0, 20, 24, 31) or nil }
end

local function path(most)
  local points = { point(), point() }
  times(most, function() points[#points + 1] = point() end)
  return points
end

local function area()
  local at = point()
  local x, y = at[1], at[2]
  return any(
    { at = at, radius = odd(0.01, 3, 500) or random:int(30, 150) },
    { min = { x - 80, y - 60 }, max = { x + (odd(-79.9, 400) or 90), y + 70 } },
    { polygon = { { x - 99, y - 80 }, { x + 99, y - 80 }, { x, y - (odd(79, -200) or 0) }, { x + 60, y + 99 } } }
  )
end

local function lots()
  return {
    frontage = odd(4, 6, { 5, 90 }, 1e4), depth = odd(4, 8, { 5, 200 }, 1e4), setback = odd(0, 100),
    storeys = odd(1, 200), buildings = odd(false), uses = odd({ park = 1 }, { house = 0, kiosk = 1 }),
  }
end

local coast = odd("north", "east", "south", "west")
declare("world", {
  size = odd({ SIZE, 160 }) or SIZE, cell = odd(0.5, 4, 8, 32, 160) or any(1, 2), drive = any("left", "right"),
  sea = coast and 19 or odd(0, 20, 22), tile = odd(129),
})
declare("terrain", {
  hills = odd(0.001, 120) or any(0, 6, 15), base = odd(-500, 0, 8000), scale = odd(0.01, 20, 1e6),
  octaves = odd(1, 12), coast = coast, rivers = odd(1, 9), lakes = odd(true),
})
if chance(0.3) then
  declare("river", { path = path(2), width = odd(0.01, 2, 90), depth = odd(0.01, 30) })
end
if chance(0.15) then
  declare("lake", { area = area(), level = odd(0, 21, 60), depth = odd(0.01, 80) })
end

local roads = {}
times(3, function(i)
  local road = {
    name = odd(("<é & \"%d\">"):format(i)) or "r" .. i, path = path(any(0, 0, 1, 3)), route = odd(true),
    class = any("avenue", "main", "rural", "street", "lane", "track"), ends = any("loop", "open"),
    lanes = odd({ 1, 0 }, { 0, 2 }, { 3, 1 }, { 8, 8 }), lane_width = odd(1, 10), sidewalk = odd(0, 0.01, 12),
    speed = odd(1, 300), radius = odd(0, 0.01, 1e6), max_grade = odd(0.001, 0.3, 1), rank = odd(0, 100),
    water = odd("ford", "bridge"), surface = odd("gravel", "cobbles"),
  }
  roads[i] = road
  declare("road", road)
  if chance(0.3) then
    declare("junction", {
      at = random:pick(road.path), size = odd(0.5, 8, 60), min_radius = odd(0.5, 20), crossings = odd(false),
      control = any("auto", "none", "priority", "stop", "signals", "roundabout"),
      ranks = odd({ [road.name] = 9 }), signs = odd({ [road.name] = "stop" }),
    })
  end
end)
if #roads > 1 and chance(0.2) then
  declare(any("ban", "force"), { from = roads[1].name, to = odd(roads[2].name), from_lane = odd(1) })
end
if chance(0.2) then
  local preset = any(
    "crossroads", "signal_crossroads", "staggered", "roundabout", "town_square",
    "t_junction", "slip_lane", "y_fork", "hairpin", "cul_de_sac"
  )
  declare("stamp", { preset = preset, at = point(), rotate = any(0, 90, 33.3, -1e6), mirror = odd(true) })
end
times(any(0, 1, 2), function()
  declare("district", {
    layout = any("grid", "radial", "organic", "suburb", "village"), area = area(), class = odd("avenue", "track"),
    block = odd(30, { 30, 400 }, 1e4), angle = odd(45, 1e6), irregularity = odd(0, 1), roundabouts = odd(1),
    lots = chance(0.8) and lots(),
  })
end)
if chance(0.3) then
  local keys = lots()
  keys.area = odd(area())
  declare("lots", keys)
end
if chance(0.3) then
  local along = #roads > 0 and chance(0.5) and roads[1].name or nil
  declare("scatter", {
    kind = odd("lamp", "rock"), along = along, offset = along and odd(0, -9, 1e6), area = odd(area()),
    spacing = odd(2, 1e6), max_slope = odd(0, 1000),
  })
end
declare("bake", {
  min_radius = odd(0.5, 12), max_bend = odd(100, 180), vehicle = odd({ wheelbase = 6 }, { max_steer = 80 }),
})
declare("grade", {
  bank = odd(0.1, 20), smooth = odd(0, 1000), pull = odd(0, 1), freeboard = odd(0, 6), mesh_step = odd(1, 16),
  reach = odd(0.5, 300),
})
