"""Opening, describing and verifying."""

import errno
import os
import shutil

import pytest

import known
import retrotab

GRID = known.TABLES / "staircase-10x10.rtab"


def test_description_of_a_staircase():
    path = known.TABLES / "staircase-sample.rtab"
    table = retrotab.open(str(path))
    assert (table.game, table.rows, table.columns, table.start) == ("staircase", 2, 3, "0,0")
    assert (table.positions, table.encoding, table.format_version) == (10, "fast", 1)
    assert (table.path, table.nbytes) == (path, path.stat().st_size)
    assert (table.rule, table.line) == (None, None)
    assert table.scores.tolist() == list(known.SAMPLE)


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_description_of_a_board(kind):
    table = retrotab.from_bytes(kind((known.TABLES / "tictactoe-classic.rtab").read_bytes()))
    assert (table.game, table.rule, table.line) == ("tictactoe", "classic", 3)
    assert (table.positions, table.start) == (39366, ".../.../...:x")
    assert (table.path, table.scores) == (None, None)
    assert repr(table) == "<retrotab.Table: tictactoe 3x3 classic, 3 in a line, in memory>"


@pytest.mark.parametrize("name", known.NAMES)
def test_shipped_tables_verify(name):
    assert known.table(name).verify(deep=True) is None


def test_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError) as raised:
        retrotab.open(tmp_path / "none.rtab")
    assert raised.value.errno == errno.ENOENT
    assert raised.value.filename == str(tmp_path / "none.rtab")


def test_folder(tmp_path):
    with pytest.raises(OSError, match="not a regular file"):
        retrotab.open(tmp_path)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "empty"),
        (lambda data: b"2 3\n" * 100, "not a retrotab table"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data + b"\n", "extra bytes"),
    ],
)
def test_file_that_is_no_table(tmp_path, spoil, message):
    path = tmp_path / "bad.rtab"
    path.write_bytes(spoil(GRID.read_bytes()))
    with pytest.raises(retrotab.TableError, match=rf"bad\.rtab: .*{message}"):
        retrotab.open(path)
    with pytest.raises(retrotab.TableError, match=message):
        retrotab.from_bytes(path.read_bytes())


def test_a_table_that_was_read_outlasts_any_change_of_its_file(tmp_path):
    path = tmp_path / "board.rtab"
    path.write_bytes((known.TABLES / "tictactoe-classic.rtab").read_bytes())
    table = retrotab.read(path)
    path.write_bytes(b"")
    assert table.winner("XX./OO./...") == "X"
    with pytest.raises(retrotab.TableError, match=r"board\.rtab: .*empty"):
        retrotab.read(path)


def copy_keeping_the_time(source, path):
    old = path.stat()
    shutil.copyfile(source, path)
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))


CHANGES = [shutil.copyfile, copy_keeping_the_time, lambda _, path: path.write_bytes(b"")]


@pytest.mark.parametrize("change", CHANGES)
def test_a_small_table_keeps_its_answers_when_its_file_is_changed(tmp_path, change):
    path = tmp_path / "grid.rtab"
    tables = retrotab.build_staircase(*known.SAMPLE, path=path), retrotab.open(path)
    change(GRID, path)
    for table in tables:
        assert table.value(table.start) == 2
        with path.open("wb") as file:
            file.write(table.to_bytes())
        assert retrotab.read(path).value("0,0") == 2


@pytest.mark.parametrize("change", CHANGES)
def test_a_large_table_raises_once_its_file_is_changed(tmp_path, change):
    path, other = tmp_path / "classic.rtab", tmp_path / "misere.rtab"
    retrotab.build_tictactoe(3, 5, rule="misere", path=other)
    built = retrotab.build_tictactoe(3, 5, rule="classic", path=path)
    tables = built, retrotab.open(path), retrotab.open(path, checked=False)
    assert built.nbytes > 2**20
    assert [table.winner("XX.../OO.../.....") for table in tables] == ["X"] * 3
    change(other, path)
    for table in tables:
        for call, *arguments in [
            (table.value, table.start),
            (table.best_line, table.start),
            (table.values, [table.start]),
            (table.sample, 1),
            (table.to_bytes,),
            (table.verify,),
        ]:
            with pytest.raises(retrotab.TableError, match="the file changed"):
                call(*arguments)


def test_a_build_replaces_a_file_that_is_no_table_only_by_force(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("precious")
    with pytest.raises(FileExistsError, match=r"notes\.txt exists and is not a table.*force=True"):
        retrotab.build_tictactoe(path=path)
    assert path.read_text() == "precious"
    assert retrotab.build_staircase(*known.SAMPLE, path=path, force=True).value("0,0") == 2


def test_reading_verifies(tmp_path):
    data = bytearray(GRID.read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "bad.rtab").write_bytes(data)
    with pytest.raises(retrotab.TableError, match="damaged"):
        retrotab.read(tmp_path / "bad.rtab")


def test_table_of_a_game_that_is_not_built_in():
    with pytest.raises(retrotab.TableError, match="dots-and-boxes does not carry its rules"):
        retrotab.open(known.ROOT / "tests/frozen/v1/dots-and-boxes-2x2-fast.rtab")


@pytest.fixture
def damaged(tmp_path):
    """A table whose middle half is inverted."""
    data = bytearray(GRID.read_bytes())
    middle = slice(len(data) // 4, 3 * len(data) // 4)
    data[middle] = bytes(byte ^ 0xFF for byte in data[middle])
    (tmp_path / "damaged.rtab").write_bytes(data)
    return tmp_path / "damaged.rtab"


def test_probes_are_checked_by_default(damaged):
    answers = known.legal(GRID.name)
    for table in retrotab.open(damaged), retrotab.from_bytes(damaged.read_bytes()):
        for probe in table.values, table.move_values:
            with pytest.raises(retrotab.TableError, match="damaged"):
                probe(*known.batch(answers))
        with pytest.raises(retrotab.TableError, match="damaged"):
            table.best_line(table.start)


def test_unchecked_probes_trust_the_bytes_but_verify_does_not(damaged):
    table, answers = retrotab.open(damaged, checked=False), known.legal(GRID.name)
    assert table.values(*known.batch(answers)).tolist() != [answer.value for answer in answers]
    for deep in False, True:
        with pytest.raises(retrotab.TableError, match="damaged in its values"):
            table.verify(deep=deep)


def test_only_a_proof_catches_wrong_values_under_right_checksums():
    # The description of one game, up to its last score, and then the values of another.
    last = 0x1122334455
    ours, theirs = (retrotab.build_staircase([[a]], [[last]]).to_bytes() for a in (5, 6))
    cut = ours.index(last.to_bytes(8, "little")) + 8
    table = retrotab.from_bytes(ours[:cut] + theirs[cut:])
    table.verify()
    with pytest.raises(retrotab.TableError, match="value 6, but the rules give the value 5"):
        table.verify(deep=True)
