-- Choose the files. This list replaces the default one, and `--export` replaces this list.
town.world { size = 300 }
town.terrain { hills = 8 }
town.road { name = "high", class = "main", path = { { 0, 140 }, { 300, 170 } } }

town.export { "gltf", "geotiff", "geojson" }
