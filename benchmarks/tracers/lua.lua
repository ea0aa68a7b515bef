-- Notes the calls that run, for `scripts.py`. From the project's root, with Lua 5.3 or later:
--
--   TRACE=/tmp/calls LUA_INIT=@lua.lua busted
--
-- A line of the trace has the file and the line of a call, the name that it gives its function,
-- and the file and the line of that function.

local getinfo, format = debug.getinfo, string.format
local trace, seen = assert(io.open(os.getenv("TRACE"), "a")), {}
local last_line, last_function
trace:setvbuf("line")

local function note(event, line)
  if event == "line" then
    last_line, last_function = line, getinfo(2, "f").func
    return
  end
  local callee, caller = getinfo(2, "Sn"), getinfo(3, "Sl")
  if event == "tail call" then -- its caller is no longer on the stack
    caller = getinfo(last_function, "S")
    caller.currentline = last_line
  end
  local is_spelled = callee.namewhat ~= "metamethod" and callee.namewhat ~= "for iterator"
  if caller and caller.currentline > 0 and is_spelled then
    local row = format("%s\t%d\t%s\t%s\t%d\n", caller.source:match("^@(.*)") or "",
      caller.currentline, callee.name or "", callee.source:match("^@(.*)") or "", callee.linedefined)
    if not seen[row] then
      seen[row] = true
      trace:write(row)
    end
  end
end

debug.sethook(note, "cl")
