-- A section lists a road's strips from the middle outwards, each as a kind or as { kind, metres }.
town.world { size = 300 }

town.class { name = "grand", like = "avenue", section = {
  median = 4,
  forward = { "drive", { "bus", 3.3 }, "verge", "cycle", { "sidewalk", 3 } },
} }
town.road { class = "grand", path = { { 0, 150 }, { 300, 150 } } }

-- Without a `drive` strip on its `backward` side, a road is one-way.
town.road { path = { { 150, 0 }, { 150, 300 } }, section = {
  forward = { "drive", "parking", "sidewalk" },
  backward = { "cycle", "sidewalk" },
} }
