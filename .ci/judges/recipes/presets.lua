-- Each built-in preset, with every port an open end.
town.world { size = { 1500, 600 }, cell = 4, drive = town.param("drive", "right") }
town.terrain { hills = 0 }

local presets = { "crossroads", "signal_crossroads", "staggered", "roundabout", "town_square", "t_junction",
  "slip_lane", "y_fork", "hairpin", "cul_de_sac" }
for number, preset in ipairs(presets) do
  town.stamp { name = preset, preset = preset, at = { (number - 1) % 5 * 300 + 150, (number - 1) // 5 * 300 + 150 } }
end
