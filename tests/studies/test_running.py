"""Studies: the same results on any executor, and no finished case lost."""

import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import networkx as nx
import numpy as np
import pytest

import geomove as gm
from geomove.studies.checkpoint import Checkpoint
from geomove.studies.fingerprint import fingerprint

study = partial(gm.study, progress=False)


def draw(case, rng):
    return case, int(rng.integers(2**40))


def odds_of_the_well(board, rng):
    return board.deal("red", [int(rng.integers(3))]).odds("Scout", (9, 2))


def fail_on_5_and_7(case, rng):
    if case == 5:
        time.sleep(0.1)  # so that, given workers, 7 fails first
    if case in (5, 7):
        raise ValueError(f"no {case}")
    return draw(case, rng)


class Awkward(Exception):
    def __init__(self, first, second):  # pickle cannot rebuild it
        super().__init__(f"{first} and {second}")


def fail_awkwardly(case, rng):
    raise Awkward(1, 2)


def die_once_on_9(marker, case, rng):
    if case == 9 and not marker.exists():
        marker.touch()
        os._exit(1)
    time.sleep(0.01)
    return draw(case, rng)


class Counting:
    def __init__(self, stop_at=None):
        self.ran, self.stop_at = [], stop_at

    def __call__(self, case, rng):
        if case == self.stop_at:
            raise KeyboardInterrupt
        self.ran.append(case)
        return draw(case, rng)


def cluster():
    distributed = pytest.importorskip("distributed")
    return distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, silence_logs=50,
    )  # fmt: skip


@pytest.fixture(scope="module", params=["here", "threads", "fork", "spawn", "dask"])
def executor(request):
    kind = request.param
    if kind == "dask":
        with cluster() as local, local.get_client() as client:
            yield client
    elif kind in ("fork", "spawn"):
        if kind not in multiprocessing.get_all_start_methods():
            pytest.skip(f"this system cannot {kind}")
        with ProcessPoolExecutor(2, multiprocessing.get_context(kind)) as pool:
            yield pool
    else:
        with ThreadPoolExecutor(3) if kind == "threads" else nullcontext() as pool:
            yield pool


def test_each_rng_comes_from_the_seed_and_the_index(executor):
    streams = np.random.SeedSequence(7).spawn(30)
    expected = [draw("same", np.random.default_rng(stream)) for stream in streams]

    assert study(draw, ("same" for _ in range(30)), executor, seed=7) == expected
    assert len(set(expected)) == 30


def test_states_travel_to_workers(executor):
    boards = [gm.example("courtyard").replace("Scout", modifier=m) for m in (-1, 0, 1)]
    assert study(odds_of_the_well, boards, executor) == study(odds_of_the_well, boards)


def test_a_case_that_looks_like_a_dask_task_is_only_data(executor):
    assert study(draw, [(abs, -1)], executor)[0][0] == (abs, -1)


def test_the_first_case_that_raises_is_named_and_the_finished_are_kept(executor, tmp_path):
    path, expected = tmp_path / "run", study(draw, range(12))
    with pytest.raises(gm.StudyError, match=r"Case 5 \(5\) failed: ValueError: no 5") as caught:
        study(fail_on_5_and_7, range(12), executor, checkpoint=path)

    error, mended = caught.value, Counting()
    assert (error.index, error.case, type(error.__cause__)) == (5, 5, ValueError)
    assert set(range(5)) <= error.results.keys()
    assert all(result == expected[index] for index, result in error.results.items())
    assert pickle.loads(pickle.dumps(error)).results == error.results
    assert study(mended, range(12), checkpoint=path) == expected
    assert sorted([*mended.ran, *error.results]) == list(range(12))


def test_an_error_that_cannot_be_pickled_does_not_break_the_pool(executor):
    with pytest.raises(gm.StudyError, match=r"Case 0 .* Awkward: 1 and 2"):
        study(fail_awkwardly, "ab", executor)
    assert study(draw, "ab", executor) == study(draw, "ab")


def test_losing_a_dask_worker_loses_nothing(tmp_path):
    marker = tmp_path / "died"
    with cluster() as local, local.get_client() as client:
        before = set(client.nthreads())
        results = study(partial(die_once_on_9, marker), range(40), client)
        lost = before - set(client.nthreads())

    assert len(before) == 2
    assert len(lost) == 1
    assert results == study(draw, range(40))


def slowly(case, rng):
    time.sleep(0.02)
    return case


def test_closing_the_dask_client_stops_the_study_and_keeps_what_was_finished():
    with cluster() as local:
        # A client made so has a loop of its own, which stops as it closes.
        client = pytest.importorskip("distributed").Client(local.scheduler_address)
        closing = threading.Timer(0.7, client.close)
        closing.start()
        with pytest.raises(gm.StudyError, match="executor") as caught:
            study(slowly, range(500), client)
        closing.join()

    assert all(index == result for index, result in caught.value.results.items())
    assert caught.value.index not in caught.value.results


def test_a_dead_process_pool_keeps_what_was_finished(tmp_path):
    function = partial(die_once_on_9, tmp_path / "died")
    with ProcessPoolExecutor(1) as pool, pytest.raises(gm.StudyError, match="Case 9") as caught:
        study(function, range(20), pool)
    assert list(caught.value.results.values()) == study(draw, range(9))


def test_a_generator_is_read_only_a_little_ahead():
    ahead, done = [], []

    def cases():
        for number in range(3000):
            ahead.append(number - len(done))
            yield number

    def slow_start(case, rng):
        time.sleep(0.3 if case == 0 else 0)
        done.append(case)

    with ThreadPoolExecutor(1) as pool:
        assert len(study(slow_start, cases(), pool)) == 3000
    assert max(ahead) <= 1024


def test_a_generator_that_raises_keeps_what_was_finished():
    with pytest.raises(gm.StudyError, match="Case 2 could not be made: Zero") as caught:
        study(draw, (1 // n for n in (1, 1, 0)))
    assert list(caught.value.results) == [0, 1]


@pytest.mark.parametrize("threads", [0, 2])
def test_an_interrupted_study_repeats_no_finished_case(tmp_path, threads):
    first, second = Counting(stop_at=6), Counting()
    with ThreadPoolExecutor(threads) if threads else nullcontext() as pool:
        with pytest.raises(KeyboardInterrupt):
            study(first, range(10), pool, checkpoint=tmp_path / "run")
        results = study(second, iter(range(10)), pool, checkpoint=tmp_path / "run")

    assert results == study(draw, range(10))
    assert sorted(first.ran + second.ran) == list(range(10))


def test_an_interrupt_that_reaches_several_workers_keeps_the_case_that_outlasts_it(tmp_path):
    together, second = threading.Barrier(3), Counting()

    def interrupted(case, rng):
        together.wait(10)
        if case:
            raise KeyboardInterrupt
        time.sleep(0.2)
        return draw(case, rng)

    with ThreadPoolExecutor(3) as pool, pytest.raises(KeyboardInterrupt):
        study(interrupted, range(3), pool, checkpoint=tmp_path / "run")
    study(second, range(3), checkpoint=tmp_path / "run")
    assert second.ran == [1, 2]


def test_a_checkpoint_cut_at_any_byte_loses_only_the_case_that_was_cut(tmp_path):
    path, ends = tmp_path / "run", []
    for count in (1, 2, 3):
        expected = study(draw, range(count), checkpoint=path)
        ends.append(path.stat().st_size)
    whole = path.read_bytes()

    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        function = Counting()
        assert study(function, range(3), checkpoint=path) == expected
        assert function.ran == [case for case, end in enumerate(ends) if end > size]
        assert path.read_bytes() == whole


@pytest.mark.parametrize("spoil", [lambda b: b[:-9] + bytes(50), lambda b: b[:-3] + b"???"])
def test_a_spoilt_last_write_is_done_again(tmp_path, spoil):
    path, function = tmp_path / "run", Counting()
    expected = study(draw, range(3), checkpoint=path)
    path.write_bytes(spoil(path.read_bytes()))

    assert study(function, range(3), checkpoint=path) == expected
    assert function.ran == [2]


@pytest.mark.parametrize(
    ("cases", "seed", "message"),
    [([0, 1, 2], 1, "seed 0, not 1"), ([0, 1, 9, 3], 0, "other cases; case 2 differs")],
)
def test_a_checkpoint_of_another_study_is_refused_untouched(tmp_path, cases, seed, message):
    path, function = tmp_path / "run", Counting()
    study(draw, [0, 1, 2], checkpoint=path)
    before = path.read_bytes()

    with pytest.raises(gm.BadArgument, match=message):
        study(function, cases, seed=seed, checkpoint=path)
    assert (function.ran, path.read_bytes()) == ([], before)


def test_a_file_that_is_no_checkpoint_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("mine")
    with pytest.raises(gm.BadArgument, match="is not a checkpoint"):
        study(draw, [1], checkpoint=path)
    assert path.read_text() == "mine"


def test_a_checkpoint_that_cannot_be_written_is_known_before_any_work(tmp_path):
    function = Counting()
    with pytest.raises(gm.GeomoveError, match="cannot be written"):
        study(function, [1], checkpoint=tmp_path / "absent" / "run")
    assert function.ran == []


def test_a_result_that_cannot_be_pickled_names_its_case(tmp_path):
    with pytest.raises(gm.StudyError, match=r"Case 0 .* cannot go into the checkpoint"):
        study(lambda case, rng: lambda: case, [1], checkpoint=tmp_path / "run")


def test_cases_are_recognised_by_another_python():
    code = (
        "import geomove as gm, numpy, shapely; from geomove.studies.fingerprint import fingerprint;"
        "board = gm.example('crossroads');"
        "print(fingerprint([board, set('abcdef'), numpy.eye(2), shapely.Point(1, 2), lambda: 1,"
        "board.to_networkx(), board['Coach']]).hex())"
    )
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    }
    assert len(printed) == 1


def test_cases_are_told_apart_by_content_and_not_by_caches():
    board, graph = gm.example("courtyard"), nx.path_graph(3)
    before = fingerprint([board, graph])
    board.report(), list(graph.edges), nx.shortest_path(graph, 0)
    cases = [1, "1", 1.5, [1], [[1]], {1: 2}, {2: 1}, np.zeros(2), np.zeros((1, 2)), board]
    cases += [board.end_turn(), graph, nx.path_graph(4), partial(draw, 1), partial(draw, 2)]
    cases += [lambda: 1, lambda: 2, Counting(1), Counting(2), [].append, [1].append]

    assert fingerprint([board, graph]) == before
    assert len(set(map(fingerprint, cases))) == len(cases)


def test_progress_goes_to_standard_error(capsys):
    gm.study(draw, iter(range(4)))
    shown = capsys.readouterr()
    assert "4/4" in shown.err
    assert shown.out == ""


def test_no_cases_give_no_results():
    assert gm.study(draw, []) == []


@pytest.mark.parametrize(
    "wrong",
    [
        {"function": 3},
        {"cases": 10},
        {"cases": {"a", "b"}},
        {"executor": 4},
        {"executor": ThreadPoolExecutor},
        {"seed": -1},
        {"seed": "x"},
        {"checkpoint": True},
        {"progress": "no"},
    ],
)
def test_a_bad_argument_is_named(wrong):
    with pytest.raises(gm.BadArgument, match=f"'{next(iter(wrong))}' is"):
        gm.study(**{"function": draw, "cases": [1]} | wrong)


def test_a_failed_study_logs_nothing_beside_its_own_error(executor, caplog):
    with pytest.raises(gm.StudyError, match="Case 5"):
        study(fail_on_5_and_7, range(300), executor)
    assert study(draw, "ab", executor) == study(draw, "ab")
    assert not [entry.getMessage() for entry in caplog.records if entry.levelname == "ERROR"]


def test_a_result_of_a_class_that_has_moved_is_worked_out_again(tmp_path):
    checkpoint = Checkpoint(tmp_path / "run", 0)
    checkpoint.add(0, fingerprint("a"), pickle.dumps("kept"))
    checkpoint.add(1, fingerprint("b"), b"cgeomove.core.gone\nPlayed\n.")
    checkpoint.close()

    with pytest.warns(gm.GeomoveWarning, match="1 case, which will run again"):
        results = study(draw, "ab", checkpoint=tmp_path / "run")

    assert results == ["kept", study(draw, "ab")[1]]
    assert study(fail_awkwardly, "ab", checkpoint=tmp_path / "run") == results


def test_cases_keep_the_fingerprints_that_checkpoints_of_the_first_release_hold():
    table, crypt = gm.example("ambush"), gm.example("crypt")
    kindless = [gm.Terrain(t.name, t.outline, impassable=t.impassable) for t in table.terrain]
    table = gm.Table(table.size, table.formations, kindless, table.rules, table.unit)
    cases = {
        "13a3ac4e": table,
        "8f51a53b": table.rules,
        "1846107b": table.formations[0],
        "78e86666": table.terrain[0],
        "ff6ba371": crypt,
        "1e601a71": crypt.rules,
        "1fa0d26c": crypt["Elf"],
        "f9448df9": gm.example("archipelago")["Gull"],
        "0f217f62": gm.example("archipelago").rules,
        "6a3ee8fa": gm.example("courtyard"),
        "8b798037": gm.example("courtyard")["Scout"],
        "f1593c1f": gm.Record(table).play("move", "Spears", []),
    }
    assert [fingerprint(case).hex()[:8] for case in cases.values()] == list(cases)


def fought(table, rng):
    return gm.play_out(gm.Battle(table, turns=2, seed=rng), "greedy")


@pytest.mark.parametrize("executor", ["fork", "dask"], indirect=True)
def test_battles_end_the_same_on_any_executor(executor):
    tables = list(gm.formations.deployments(2, formations=4, size=(16, 16), rocks=0))
    battles = study(fought, tables, executor)
    assert battles == study(fought, tables)
    assert any(battle.to_dict()["fights"] for battle in battles)
