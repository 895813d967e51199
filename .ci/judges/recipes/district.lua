-- A generated district on a through road, whose main streets are for buses.
town.world { size = 800, cell = 4, seed = 5, drive = town.param("drive", "right") }
town.terrain { hills = town.param("hills", 0) }

for _, class in ipairs { "main", "boulevard", "high_street", "parkway" } do
  town.class { name = class, vehicle = "bus" }
end

town.road { name = "high", class = "main", path = { { 0, 380 }, { 400, 400 }, { 800, 470 } } }
town.district {
  name = "centre",
  layout = town.param("layout", "organic"),
  area = { at = { 400, 400 }, radius = 280 },
  roundabouts = 0.3,
  lots = false,
}
