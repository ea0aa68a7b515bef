"""The selected tests of Lua and of shell scripts, run by the real runners."""

import pytest

from tests.platforms import need
from tests.queries.diff.running import edit, run

BUSTED = """
--- rock/src/work.lua
local function on(name)
  io.open(os.getenv("RAN"), "a"):write(name, "\\n"):close()
  return 41
end
return { on = on }
--- rock/spec/work_spec.lua
it("works", function() require("work").on("direct") end)
--- rock/spec/set up_spec.lua
describe("a group", function()
  before_each(function() require("work").on("set-up") end)
  it("follows", function() end)
end)
--- rock/spec/idle_spec.lua
it("idles", function() error("was not to run") end)
"""

BATS = """
--- work.bash
work() { echo "$1" >>"$RAN"; echo 41; }
--- test/work.bats
load ../work
@test "works" {
  run work direct
}
--- test/set up.bats
setup() {
  load ../work
  work set-up
}
@test "follows" {
  true
}
--- test/idle.bats
@test "idles" {
  false
}
"""


@pytest.mark.parametrize(
    ("runner", "sources"), [("busted", BUSTED), ("bats", BATS)], ids=["busted", "bats"]
)
def test_only_the_files_of_the_selected_tests_run(project, ran, runner, sources):
    need(runner)
    edit(project, sources)
    assert run(project).status == 0
    assert ran() == ["direct", "set-up"]
