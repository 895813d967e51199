-- Lots line any road. Where two areas overlap, the smaller has the ground.
town.world { size = { 480, 240 } }
town.road { name = "high", class = "main", path = { { 0, 100 }, { 240, 130 }, { 480, 110 } }, radius = 400 }

town.lots { name = "houses", frontage = { 16, 24 }, depth = 32, setback = 6, uses = { house = 8, park = 1 } }
town.lots {
  name = "shops",
  area = { min = { 180, 60 }, max = { 300, 190 } },
  frontage = { 8, 11 },
  setback = 0,
  storeys = { 2, 3 },
  uses = { shop = 1 },
}
