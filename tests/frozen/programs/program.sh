#!/bin/sh
# A shell script written against the released manual, for the `retrotab` on the PATH.
# See README.md before you edit it.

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

classic=tables/tictactoe-classic.rtab
test "$(retrotab query $classic x,o,b,b,b,b,b,b,b -X--O---- | xargs)" = "-1 0"
test "$(retrotab query $classic 120000000 --marks 0,1,2 --starts o)" = 0
test "$(retrotab export $classic --reachable | grep -c :)" = 5478
test "$(retrotab export $classic --distinct | grep -c :)" = 765
test "$(retrotab export $classic --ply 4 --sample 5 --seed 1 --format jsonl | grep -c :)" = 5
retrotab export $classic --format c --name oracle | grep -F 'long long oracle_value('
retrotab show $classic XO./.../... | grep -F '[W5]'
echo 3 1 | retrotab play $classic XX./OO./... --as x --level easy --seed 1 | grep -F r2c3
retrotab verify $classic --sample 100

printf '0,1,2\n2,7,3\n9,1,2\n' >"$work/A.csv"
printf '0,1,2\n3,7,2\n2,3,1\n' >"$work/B.csv"
retrotab build staircase --first "$work/A.csv" --second "$work/B.csv" --header \
    --encoding tiny --force -o "$work/tiny.rtab"
test "$(retrotab query "$work/tiny.rtab" 0 2,1 | xargs)" = "2 -2"
retrotab build tictactoe --size 4x4 --dry-run | grep -F 86,093,442
test "$(retrotab judge staircase tables/staircase-sample.txt --method memo --stats --strict)" = 2
retrotab completions bash | grep -F judge >/dev/null
retrotab man "$work"
test -s "$work/retrotab.1"

test "$(status retrotab query "$work/grid.rtab" 1,2)" = 1
test "$(status retrotab verify "$work/grid.txt")" = 1
test "$(status retrotab query --no-such-flag)" = 2
