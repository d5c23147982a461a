"""The 8-puzzle: slide the tiles of a 3x3 box into order, in the fewest moves."""

from collections.abc import Iterator

import retrotab

SOLVED = "12345678."


class EightPuzzle:
    """A state is the cells in reading order, with a dot for the gap."""

    name = "8-puzzle"

    def start(self) -> str:
        return SOLVED

    def is_goal(self, cells: str) -> bool:
        return cells == SOLVED

    def moves(self, cells: str) -> Iterator[tuple[str, int, str]]:
        row, column = divmod(cells.index("."), 3)
        for y, x in (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column):
            if 0 <= y < 3 and 0 <= x < 3:
                tile = cells[3 * y + x]
                yield tile, 0, cells.translate(str.maketrans(tile + ".", "." + tile))


if __name__ == "__main__":
    table = retrotab.solve(EightPuzzle())
    line = table.best_line("8672543.1")
    print(f"{table.positions} positions; 867/254/3.1 takes {len(line)} moves:")
    print(*(move.action for move in line))
