-- town.building stands exactly where it is put, and the lots round it make room.
town.world { size = { 300, 160 } }
town.road { path = { { 0, 80 }, { 300, 80 } } }
town.lots {}

town.building { name = "hall", at = { 150, 102 }, size = { 34, 18 }, storeys = 3, roof = "hip" }
town.building {
  name = "works",
  outline = { { 60, 68 }, { 60, 30 }, { 110, 30 }, { 110, 48 }, { 80, 48 }, { 80, 68 } },
  height = 9,
}
