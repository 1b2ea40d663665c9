import json
import os
import pickle
import re
import signal
import threading
import time

import numpy as np
import pytest

import regait as module
import robot_files


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def timeless(figures):
    return {
        key: value for key, value in figures.items() if key not in ("search_s", "file", "report")
    }


def test_python_and_the_command_line_agree_for_a_seed(regait, tmp_path):
    gait = module.gait("servobot", damage=["0:throw=50%"], seed=1)
    learned = module.learn("biped", seed=2, trials=6)
    assert not list(tmp_path.iterdir())
    printed = regait.json(
        "gait", "servobot", "--damage", "0:throw=50%", "--seed", "1", "--out", "g"
    )
    assert timeless(gait) == timeless(printed)
    assert gait.files["gait.json"] == (tmp_path / "g/gait.json").read_text()
    assert module.score(gait, "servobot") == regait.json("score", "g", "--robot", "servobot")
    printed = regait.json("learn", "biped", "--seed", "2", "--trials", "6", "--out", "b")
    assert timeless(learned) == timeless(printed)
    assert learned.files["policy.json"] == (tmp_path / "b/policy.json").read_text()
    assert module.robot("octopod") == regait("robot", "octopod").stdout
    module.export(learned, to="c", out="from-python.c")
    regait("export", "b", "--to", "c", "--out", "from-cli.c")
    assert (tmp_path / "from-python.c").read_text() == (tmp_path / "from-cli.c").read_text()
    assert (
        "--robot is missing"
        in regait("export", "g/gait.json", "--to", "c", "--out", "x", status=2).stderr
    )


def test_results_chain_from_import_to_export_and_give_arrays(regait, tmp_path):
    robot = module.import_robot(robot_files.hexapod().save(tmp_path / "source"), out="robot")
    gait = module.gait(robot, rollouts=300, seed=4)
    printed = regait.json("gait", robot.file, "--rollouts", "300", "--seed", "4", "--out", "g")
    assert timeless(gait) == timeless(printed)
    module.export(gait.gait, robot, to="csv", out=tmp_path / "gait.csv", seconds=2)
    table = np.genfromtxt("gait.csv", delimiter=",", names=True)
    assert list(table.dtype.names[1:]) == gait.gait.joints
    assert np.array_equal(np.array(table.tolist())[:, 1:], gait.gait.frames(2))


def test_a_result_pickles_saves_and_shows_itself(tmp_path):
    result = pickle.loads(pickle.dumps(module.gait("servobot", generations=20)))
    assert f"speed_m_s={result.speed_m_s:.4g}" in repr(result)
    assert result._repr_html_().count("<") == 2
    result.save("kept")
    with pytest.raises(module.InputError, match="exists"):
        result.save("kept")
    saved = json.loads((tmp_path / "kept/gait.json").read_text())
    assert module.Gait.load("kept/gait.json").legs == saved["legs"]


def read_tree(directory):
    """Leaves out the page's text, which says how long the run took."""
    return {
        str(path.relative_to(directory)): path.suffix == ".html" or path.read_text()
        for path in directory.rglob("*")
        if path.is_file()
    }


def test_saving_a_result_later_gives_the_files_that_out_would_have(regait, tmp_path):
    regait("gait", "servobot", "--generations", "20", "--out", "expected")
    expected = read_tree(tmp_path / "expected")
    assert any(name.startswith("report-data/") for name in expected)
    module.gait("servobot", generations=20).save("saved")
    assert read_tree(tmp_path / "saved") == expected
    module.learn("biped", trials=1).save("replaced")
    module.gait("servobot", generations=20).save("replaced", force=True)
    assert read_tree(tmp_path / "replaced/report-data") == read_tree(tmp_path / "saved/report-data")


@pytest.mark.parametrize(("paper", "table"), [("hexapod", "figures.csv"), ("biped", "figure4.csv")])
def test_reproduce_without_out_keeps_its_tables_and_names_no_deleted_path(tmp_path, paper, table):
    result = module.reproduce(paper, runs=1)
    assert len(result.files[table].splitlines()) > 1
    assert [result.get(key) for key in ("file", "folder", "report")] == [None] * 3
    result.save("saved")
    links = re.findall(r'"file":"([^"]+)"', result.files["report.html"])
    assert links
    assert all((tmp_path / "saved" / name).is_file() for name in [table, *links])


def test_bad_input_raises_with_the_remedy():
    with pytest.raises(ValueError, match="did you mean 'fast'"):
        module.gait("servobot", pace="fats")
    with pytest.raises(TypeError, match="seed cannot be -1"):
        module.gait("servobot", seed=-1)
    with pytest.raises(ZeroDivisionError):
        module.gait("servobot", progress=lambda *_: 1 / 0)


def test_other_threads_run_meanwhile_and_ctrl_c_stops_it_with_the_best_so_far_saved(tmp_path):
    def interrupt():
        time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        module.gait("servobot", generations=10_000_000, out="stopped")
    assert module.score("stopped", "servobot").speed_m_s > 0


def test_a_search_climbs_the_callers_own_fitness_and_resumes_from_a_pickle():
    def gentleness(gait):
        return -np.abs(np.diff(gait.frames(2), axis=0)).mean()

    search = module.GaitSearch("quadruped", seed=1)
    bests = []
    for _ in range(12):
        fitness = [gentleness(gait) for gait in search.ask()]
        search.tell([np.nan, *fitness[1:]])
        bests.append(search.best_fitness)
    assert gentleness(search.best) == bests[-1] > 0.7 * bests[0]
    resumed = pickle.loads(pickle.dumps(search))
    assert np.array_equal(resumed.ask()[3].frames(), search.ask()[3].frames())
    with pytest.raises(module.InputError, match="one for each of the 24"):
        search.tell([1, 2])


def test_the_papers_search_takes_a_fitness_too():
    def lifting_leg_0(gait):
        loop = gait.activations()[1]
        return float(np.mean(loop & 1)) if len(loop) else 0

    search = module.GaitSearch("servobot", method="paper")
    means = []
    for _ in range(15):
        fitness = [lifting_leg_0(gait) for gait in search.ask()]
        search.tell(fitness)
        means.append(np.mean(fitness))
    assert means[-1] > means[0] + 0.1
