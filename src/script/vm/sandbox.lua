-- Takes from the standard library whatever reaches outside, differs between runs, or cannot be stopped.
-- luacheck: ignore 121 122 (it replaces standard globals)

---@class Helpers
---@field memory_limit integer
---@field refuse_memory fun()
---@field poll fun() Notes the current line, and raises an error if the script should stop.
---@field is_cancelled fun(): boolean
---@field plain_error fun(error: any): any Turns an error of the host into text.
---@field raw_next function
---@field write fun(text: string)
local host = ...

local error, getmetatable, rawget, rawset, select, setmetatable, tonumber, type =
  error, getmetatable, rawget, rawset, select, setmetatable, tonumber, type
local concat, pack, unpack = table.concat, table.pack, table.unpack

-- Nothing outside.

string.dump = nil
_G.dofile, _G.loadfile = nil, nil

-- No way of catching an error may catch the order to stop.

---@param ok any
---@return any ...
local function settle(ok, ...)
  if ok then
    return ok, ...
  end
  host.poll()
  return ok, host.plain_error((...))
end

local raw_load, raw_pcall, raw_xpcall = load, pcall, xpcall
local raw_resume, raw_close = coroutine.resume, coroutine.close

function load(chunk, name, _, ...)
  -- A name that starts with `@` would pass for one of the recipe's files.
  return settle(raw_load(chunk, type(name) == "string" and (name:gsub("^@", "=")) or nil, "t", ...))
end

function pcall(...)
  return settle(raw_pcall(...))
end

function xpcall(body, handler, ...)
  -- The order to stop is raised inside a hook, where no hook could stop the handler in its turn.
  local function handle(problem)
    return host.is_cancelled() or handler(host.plain_error(problem))
  end
  return settle(raw_xpcall(body, handle, ...))
end

function coroutine.resume(...)
  return settle(raw_resume(...))
end

function coroutine.close(...)
  return settle(raw_close(...))
end

-- No work that runs where the hook cannot reach it.

local metatables = setmetatable({ [getmetatable("")] = true }, { __mode = "k" })

---The order to stop closes variables from inside the hook, where nothing could stop a `__close` in its turn.
local function disarm()
  for meta in host.raw_next, metatables do
    if rawget(meta, "__close") ~= nil then
      rawset(meta, "__close", type)
    end
  end
end

function _G.setmetatable(t, meta)
  if type(meta) == "table" then
    if rawget(meta, "__gc") ~= nil then
      error("`__gc` is not available in a recipe", 2)
    end
    metatables[meta] = true
  end
  return (setmetatable(t, meta))
end

local rep, move, insert, remove = string.rep, table.move, table.insert, table.remove

function string.rep(text, times, separator)
  local each = #(text .. (separator or ""))
  if each * ((tonumber(times) or 0) + 0.0) > host.memory_limit then
    host.refuse_memory()
  end
  return each == 0 and "" or rep(text, times, separator)
end

---No list that fits in memory is longer than this.
local LONGEST_LIST = host.memory_limit // 16

function table.move(from, first, last, ...)
  if (tonumber(last) or 0) + 0.0 - (tonumber(first) or 0) > LONGEST_LIST then
    host.refuse_memory()
  end
  return move(from, first, last, ...)
end

-- A `__len`, or a few far keys, can make a list seem huge.

function table.insert(list, ...)
  if type(list) == "table" and #list > LONGEST_LIST then
    host.refuse_memory()
  end
  return insert(list, ...)
end

function table.remove(list, ...)
  if type(list) == "table" and #list > LONGEST_LIST then
    host.refuse_memory()
  end
  return remove(list, ...)
end

function table.concat(list, separator, first, last)
  if type(list) == "table" and (tonumber(last) or #list) + 0.0 - (tonumber(first) or 1) > LONGEST_LIST then
    host.refuse_memory()
  end
  return concat(list, separator, first, last)
end

-- Lua runs no handler when memory runs out. But it collects often on the way there, which gives the line.
local sentinel = {}
function sentinel.__gc()
  setmetatable({}, sentinel)
  host.poll()
end
setmetatable({}, sentinel)

-- Nothing that shows an address or the state of the collector.

local raw_collect, format, raw_tostring = collectgarbage, string.format, tostring
local has_address = { table = true, ["function"] = true, thread = true }
local numbers, numbered = setmetatable({}, { __mode = "k" }), 0

function collectgarbage(option)
  if option == nil or option == "collect" then
    raw_collect()
  end
  return 0
end

---@param value any
---@return string
local function show(value)
  if not has_address[type(value)] then
    return raw_tostring(host.plain_error(value))
  end
  local text, meta = raw_tostring(value), getmetatable(value)
  local address = format("%p", value)
  if meta and text:sub(-#address) ~= address then
    return text
  end
  if not numbers[value] then
    numbered = numbered + 1
    numbers[value] = numbered
  end
  return format("%s: #%d", type(value), numbers[value])
end
tostring = show

-- Lua's own matcher is faster than the one that can be cancelled, and these patterns cannot run away.
local find, gsub = string.find, string.gsub

function string.format(form, ...)
  if type(form) == "string" and find(form, "%%[-%d]*p") and find(gsub(form, "%%%%", ""), "%%[-%d]*p") then
    error("`%p` is not available in a recipe, as addresses differ from run to run", 2)
  end
  local values = pack(...)
  for i = 1, values.n do
    if has_address[type(values[i])] then
      values[i] = show(values[i])
    end
  end
  return (format(form, unpack(values, 1, values.n)))
end

function print(...)
  local parts = { ... }
  for i = 1, select("#", ...) do
    parts[i] = show(parts[i])
  end
  host.write(concat(parts, "\t") .. "\n")
end

return disarm
