"""Sending tables to other processes."""

import copy
import multiprocessing
import operator
import pickle

import pytest

import known
import retrotab

SECONDS = 120


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(protocol):
    for table in known.table("staircase-sample.rtab"), retrotab.build_staircase(*known.SAMPLE):
        data = pickle.dumps(table, protocol)
        assert pickle.dumps(pickle.loads(data), protocol) == data
        assert (pickle.loads(data).value("2,0"), pickle.loads(data).path) == (7, table.path)
        assert copy.deepcopy(table) is table


def test_mapped_table_travels_as_its_path(monkeypatch, tmp_path):
    monkeypatch.chdir(known.TABLES)
    table = retrotab.open("staircase-10x10.rtab")
    monkeypatch.chdir(tmp_path)
    data = pickle.dumps(table)
    assert len(data) < table.nbytes / 100
    assert pickle.loads(data).value("3,1") == -393057


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_pool(method, tmp_path):
    in_memory = retrotab.build_staircase(*known.SAMPLE)
    mapped = known.table("staircase-sample.rtab")
    replaced = retrotab.build_staircase([[1]], [[1]], path=tmp_path / "grid.rtab")
    retrotab.build_staircase([[2]], [[1]], path=replaced.path)
    answers = known.legal("staircase-sample.rtab")

    with multiprocessing.get_context(method).Pool(2) as pool:

        def run(function, *items):
            return pool.map_async(function, items).get(SECONDS)

        for table in in_memory, mapped:
            values = run(table.value, *(answer.position for answer in answers))
            assert values == [answer.value for answer in answers]
        assert run(mapped.moves, "1,0") == [mapped.moves("1,0")]
        assert run(mapped.move_values, [[1, 0]])[0].values.tolist() == [[0, 3]]

        with pytest.raises(retrotab.PositionError, match=r"^positions\[1\]: row 2") as raised:
            run(mapped.values, [[0, 0], [1, 2]])
        assert raised.value.index == 1
        with pytest.raises(retrotab.TableError, match="no longer holds"):
            run(operator.methodcaller("value", "0"), replaced)
