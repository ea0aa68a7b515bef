# Notes the commands that run, for `scripts.py`. From the project's root, with Bash 4.1 or later:
#
#   BASH_ENV=$PWD/shell.sh bats test 19> >(grep -a '^+*@' | cut -f2-6 | awk '!seen[$0]++' >/tmp/calls)
#
# A line of the trace has the file and the line of a call, the name of its function, and the file
# and a line of that function.

BASH_XTRACEFD=19
PS4=$'+@\t${BASH_SOURCE[1]-}\t${BASH_LINENO[0]-}\t${FUNCNAME[0]-}\t${BASH_SOURCE[0]-}\t$LINENO\t'
set -x
