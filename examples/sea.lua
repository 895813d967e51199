-- All ground below the sea's level is under water, so high seas make islands and inlets.
town.world { size = 600, cell = 2, sea = 0 }
town.terrain { base = -9, hills = 40 }
