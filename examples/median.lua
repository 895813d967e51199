-- A closed median leaves a side street only the turns with the traffic. A U-turn further on makes up for it.
town.world { size = { 400, 200 } }

town.road { name = "grand", class = "boulevard", path = { { 0, 150 }, { 400, 150 } } }
town.road { name = "side", path = { { 120, 0 }, { 120, 150 } } }
town.junction { at = { 120, 150 }, median = "closed" }
town.junction { at = { 300, 150 }, u_turns = { "grand:start" } }

print(table.concat(assert(town.bake({}):path { from = "side", to = "grand:start" }), "  "))
