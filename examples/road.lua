-- A road follows its path, with each corner rounded. Roads that cross or touch meet in a junction.
town.world { size = 400 }
town.terrain { hills = 6 }

town.road { name = "high", class = "main", path = { { 0, 150 }, { 200, 150 }, { 400, 260 } } }

-- An end that meets nothing gets a turning loop.
town.road { name = "close", path = { { 90, 150 }, { 90, 300 }, { 180, 330 } } }

-- Any key of a class can be given for one road. A third number pins the height of a point.
town.road { name = "yard", lane_width = 4, ends = "open", path = { { 140, 150 }, { 140, 40, 24 } } }
