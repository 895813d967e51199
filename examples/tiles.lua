-- Three Unity terrains side by side. The tiles share their edge samples and one height range,
-- and manifest.json says where each lies.
town.world { size = { 768, 256 }, engine = "unity", tile = 257 }
town.terrain { hills = 20 }

town.road { name = "drive", class = "rural", path = { { 0, 100 }, { 380, 170 }, { 768, 120 } } }
