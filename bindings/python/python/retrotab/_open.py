"""Opening a table: of a built-in game, of one whose rules it carries, or with `rules=`."""

from typing import Any, overload

from . import _native
from ._rules import Action_co, AnyRules, Puzzle, Rules, RulesTable, State
from ._table import StrPath, Table, wrap

Buffer = bytes | bytearray | memoryview


@overload
def open(path: StrPath, *, checked: bool = True) -> Table: ...
@overload
def open(
    path: StrPath,
    *,
    rules: Puzzle[State, Action_co] | Rules[State, Action_co],
    checked: bool = True,
) -> RulesTable[State, Action_co]: ...
def open(
    path: StrPath, *, rules: AnyRules | None = None, checked: bool = True
) -> Table | RulesTable[Any, Any]:
    """Open a table file, in a time that does not grow with the table.

    A table that carries its rules needs no `rules`, and gives a `RulesTable[str, str]`. Type
    checkers cannot see that, so typed code must cast it.

    If `checked`, each probe tests the checksum of what it reads, so that damage raises
    `TableError` and is never a wrong answer. So does a table of other `rules`.

    A file of up to 1 MiB is read. A larger one stays mapped as long as the table lives, and once
    it is changed in place, as `cp` changes it, every probe raises `TableError`. Deleting it or
    building over it changes nothing.
    """
    return _wrap(_native.open(path, rules, checked), rules, path, checked)


@overload
def read(path: StrPath) -> Table: ...
@overload
def read(
    path: StrPath, *, rules: Puzzle[State, Action_co] | Rules[State, Action_co]
) -> RulesTable[State, Action_co]: ...
def read(path: StrPath, *, rules: AnyRules | None = None) -> Table | RulesTable[Any, Any]:
    """Read a whole table file into memory and verify it. The file may then change in any way."""
    return _wrap(_native.read(path, rules), rules, None, False)


@overload
def from_bytes(data: Buffer, *, checked: bool = True) -> Table: ...
@overload
def from_bytes(
    data: Buffer, *, rules: Puzzle[State, Action_co] | Rules[State, Action_co], checked: bool = True
) -> RulesTable[State, Action_co]: ...
def from_bytes(
    data: Buffer, *, rules: AnyRules | None = None, checked: bool = True
) -> Table | RulesTable[Any, Any]:
    """Open a copy of the bytes of a table file. The rest is as for `open`."""
    if not isinstance(data, bytes):
        data = memoryview(data).tobytes()
    return _wrap(_native.from_bytes(data, rules, checked), rules, None, checked)


def _wrap(
    native: _native.Table | _native.RulesTable,
    rules: AnyRules | None,
    path: StrPath | None,
    checked: bool,
) -> Table | RulesTable[Any, Any]:
    if isinstance(native, _native.Table):
        return wrap(native, path, checked)
    return RulesTable(native, rules, path)
