"""Opening a table: of a built-in game, or with `rules=` of a game that `solve` solved."""

from pathlib import Path
from typing import Any, overload

from . import _native
from ._rules import Action_co, Rules, RulesTable, State
from ._table import StrPath, Table, wrap

Buffer = bytes | bytearray | memoryview


@overload
def open(path: StrPath, *, checked: bool = True) -> Table: ...
@overload
def open(
    path: StrPath, *, rules: Rules[State, Action_co], checked: bool = True
) -> RulesTable[State, Action_co]: ...
def open(
    path: StrPath, *, rules: Rules[Any, Any] | None = None, checked: bool = True
) -> Table | RulesTable[Any, Any]:
    """Open a table file, in a time that does not grow with the table.

    If `checked`, each probe tests the checksum of what it reads, so that damage raises
    `TableError` and is never a wrong answer. So does a table of other `rules`.

    A file of up to 1 MiB is read. A larger one stays mapped as long as the table lives, and once
    it is changed in place, as `cp` changes it, every probe raises `TableError`. Deleting it or
    building over it changes nothing.
    """
    if rules is None:
        return wrap(_native.Table.open(path, checked), path, checked)
    return RulesTable(_native.RulesTable.open(rules, path, checked), rules, Path(path).resolve())


@overload
def read(path: StrPath) -> Table: ...
@overload
def read(path: StrPath, *, rules: Rules[State, Action_co]) -> RulesTable[State, Action_co]: ...
def read(path: StrPath, *, rules: Rules[Any, Any] | None = None) -> Table | RulesTable[Any, Any]:
    """Read a whole table file into memory and verify it. The file may then change in any way."""
    if rules is None:
        return wrap(_native.Table.read(path), None, False)
    return RulesTable(_native.RulesTable.read(rules, path), rules, None)


@overload
def from_bytes(data: Buffer, *, checked: bool = True) -> Table: ...
@overload
def from_bytes(
    data: Buffer, *, rules: Rules[State, Action_co], checked: bool = True
) -> RulesTable[State, Action_co]: ...
def from_bytes(
    data: Buffer, *, rules: Rules[Any, Any] | None = None, checked: bool = True
) -> Table | RulesTable[Any, Any]:
    """Open a copy of the bytes of a table file. The rest is as for `open`."""
    if not isinstance(data, bytes):
        data = memoryview(data).tobytes()
    if rules is None:
        return wrap(_native.Table.from_bytes(data, checked), None, checked)
    return RulesTable(_native.RulesTable.from_bytes(rules, data, checked), rules, None)
