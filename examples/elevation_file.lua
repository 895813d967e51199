-- Ground from an elevation file, at its true scale. The file covers 400 m a side, and `at` picks the part to use.
town.world { size = 300 }
town.terrain { file = "knoll.asc", at = { 60, 40 } }
