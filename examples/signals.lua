-- Traffic lights with a generated plan. See it with: townwright explain examples/signals.lua lights
town.world { size = 256 }

town.road { name = "high", class = "avenue", path = { { 0, 150 }, { 256, 150 } } }
town.road { name = "mill", class = "avenue", path = { { 128, 0 }, { 128, 150 } } }
town.junction { name = "lights", at = { 128, 150 }, control = "signals" }

-- The turn across traffic is permitted at first, and then has a green of its own.
for _, phase in ipairs(town.bake({}):junction("lights").phases) do
  print(("%2d s: %d green, %d permitted, %d yellow"):format(
    phase.seconds, #phase.green, #phase.permitted, #phase.yellow))
end
