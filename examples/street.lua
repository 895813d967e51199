-- town.street changes the generated stretch at a point. The rest of the district stays as it is.
town.world { size = 600 }
town.district {
  name = "grid",
  layout = "grid",
  area = { min = { 100, 100 }, max = { 500, 500 } },
  centre = { 300, 300 },
  block = 80,
  irregularity = 0,
}

town.street { at = { 260, 220 }, remove = true }
town.street { at = { 340, 380 }, name = "Market Row", surface = "cobbles", speed = 20 }
