std = "lua54"
read_globals = { "town" }
exclude_files = { "target", "node_modules", "output" }
