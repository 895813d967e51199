-- A world for Unreal. It stays 600 m across, and `cell` is adjusted to give 505 samples a side.
-- report.md ends with the numbers to type into the import dialog.
town.world { size = 600, engine = "unreal" }
town.terrain { hills = 20 }

town.road { name = "drive", class = "rural", path = { { 0, 250 }, { 300, 340 }, { 600, 300 } } }
