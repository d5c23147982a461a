from collections.abc import Callable
from os import PathLike
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._positions import Batch

__all__ = ["VERSION", "Build", "Table"]

_Path: TypeAlias = str | PathLike[str]
_MoveFields: TypeAlias = tuple[int, int, int, bool, int, str, str | None, int | None]

VERSION: str

@final
class Table:
    game: str
    parameters: list[int]
    shape: tuple[int, int]
    form: tuple[str, list[int]]
    has_to_move: bool
    rule: str | None
    line: int | None
    has_plies: bool
    scores: list[int] | None
    positions: int
    encoding: str
    nbytes: int
    format_version: int
    start: str
    @staticmethod
    def open(path: _Path, checked: bool) -> Table: ...
    @staticmethod
    def read(path: _Path) -> Table: ...
    @staticmethod
    def from_bytes(data: bytes, checked: bool) -> Table: ...
    def to_bytes(self) -> bytes: ...
    def normalise(self, position: str) -> str: ...
    def to_move(self, position: str) -> str: ...
    def play(self, position: str, row: int, column: int) -> str: ...
    def position(self, numbers: list[int], to_move: int | None) -> str: ...
    def read_texts(self, texts: list[str]) -> tuple[NDArray[np.int8], NDArray[np.int8]]: ...
    def numbers(self, position: str) -> list[int]: ...
    def outcome(self, position: str) -> tuple[int, str | None, int | None]: ...
    def moves(self, position: str) -> list[_MoveFields]: ...
    def best_move(self, position: str) -> _MoveFields | None: ...
    def best_line(self, position: str) -> list[_MoveFields]: ...
    def values(self, batch: Batch, values: NDArray[np.int64]) -> None: ...
    def move_values(
        self,
        batch: Batch,
        values: NDArray[np.int64],
        legal: NDArray[np.bool_],
        best: NDArray[np.bool_],
        plies: NDArray[np.int64] | None,
    ) -> None: ...
    def verify(self) -> None: ...
    def verify_deep(self) -> None: ...

@final
class Build:
    def __new__(
        cls,
        path: _Path | None,
        encoding: str | None,
        threads: int,
        progress: Callable[[int, int], object] | None,
    ) -> Build: ...
    @staticmethod
    def check_staircase_size(rows: int, columns: int) -> None: ...
    def staircase(self, rows: int, columns: int, first: list[int], second: list[int]) -> Table: ...
    def tictactoe(self, rows: int, columns: int, line: int, rule: str) -> Table: ...
