-- Hills from noise, with a coast, rivers along their valleys, and a lake. Try other seeds.
town.world { size = 900, cell = 2, seed = 3 }
town.terrain { hills = 55, coast = "south", rivers = 2, lakes = true }
