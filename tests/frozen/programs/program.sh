#!/bin/sh
# A shell script written against 0.1.0, for the `retrotab` on the PATH. Never edit it.

set -eux
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

status() {
    code=0
    "$@" >/dev/null 2>&1 || code=$?
    echo $code
}

echo 2 3 2 7 3 9 1 2 3 7 2 2 3 1 >"$work/grid.txt"
test "$(retrotab judge staircase <"$work/grid.txt")" = 2
test "$(printf '1\n0\n.OO\nX.O\nOXO\n' | retrotab judge tictactoe)" = 2

retrotab build staircase "$work/grid.txt" --encoding small --threads 1 -o "$work/grid.rtab"
retrotab verify --deep "$work/grid.rtab"
test "$(printf '2,0\n3,2\n' | retrotab query "$work/grid.rtab" | xargs)" = "7 -1"
test "$(retrotab export "$work/grid.rtab" | head -n 1)" = position,value,best
retrotab export "$work/grid.rtab" | grep -Fx '"2,0",7,r2c1'

retrotab build tictactoe --size 3x3 --line 3 --rule classic -o "$work/board.rtab"
retrotab query --json "$work/board.rtab" XO./.../... >"$work/answer"
grep -F '"to_move":"X","value":-1,"winner":"X","plies":5' "$work/answer"
grep -F '"line":[[2,1],[3,1],[2,2],[1,3],[2,3]]' "$work/answer"
retrotab info --json tests/frozen/v1/classic-2x4-fast.rtab | grep -F '"format_version":1'

test "$(status retrotab query "$work/grid.rtab" 1,2)" = 1
test "$(status retrotab verify "$work/grid.txt")" = 1
test "$(status retrotab query --no-such-flag)" = 2
