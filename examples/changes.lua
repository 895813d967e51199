-- `changes` gives part of a road other lanes or another speed. The tapers lie outside that part.
town.world { size = { 500, 100 } }

town.road { name = "high", class = "avenue", path = { { 0, 50 }, { 500, 50 } }, changes = {
  { from = 200, to = 300, lanes = { 1, 1 }, speed = 30 },
} }

for _, lane in ipairs(town.bake({}):lanes("high")) do
  print(lane.id, lane.opens and "opens" or lane.closes and "closes" or "goes through")
end
