import collections
import csv
import json
import signal

import pytest

LEARN = ("learn", "biped")
MARGINAL_SLOPE = "slope=8.7cm"


def files_in(folder):
    return {
        path.name: path.read_text()
        for path in folder.iterdir()
        if not path.name.startswith("report")
    }


def test_the_default_crosses_the_slope_where_no_constant_gain_does(regait):
    report = regait.json(*LEARN, "--runs", "4")
    assert [gain["success"] for gain in report["constant_gains"]] == [0] * 5
    assert report["frozen_success"]["mean"] > 0.7
    with (regait.folder / report["file"]).with_name("trials.csv").open() as file:
        rows = list(csv.DictReader(file))
    for number, run in enumerate(report["runs"], 1):
        trials = [row for row in rows if row["run"] == str(number)]
        assert (run["solved"], run["handed_back"], run["base_success"]) == (True, False, 0)
        assert run["trials"] == len(trials)
        assert run["falls"] == sum(row["fell"] == "1" for row in trials)
        assert sum(row["crossed"] == "1" for row in trials) >= 3
        assert sum(row["learner_steps"] == "0" for row in trials) >= 2


def test_a_policy_that_crossed_once_is_not_yet_returned(regait):
    regait(*LEARN, "--trials", "20", "--out", "long")
    with (regait.folder / "long/trials.csv").open() as file:
        first_crossing = next(row["trial"] for row in csv.DictReader(file) if row["crossed"] == "1")
    (run,) = regait.json(*LEARN, "--trials", first_crossing)["runs"]
    assert run["handed_back"]
    assert run["frozen_success"] == run["base_success"]


def test_the_linear_controller_has_one_score_in_a_report_and_after_resuming(regait):
    # It crosses this slope from some starts only, so its score depends on the set of starts.
    terrain = "--terrain", MARGINAL_SLOPE
    first = regait.json(*LEARN, *terrain, "--seed", "6", "--trials", "1", "--out", "first")
    resumed = regait.json(*LEARN, *terrain, "--from", "first", "--trials", "1")
    assert resumed["runs"] == first["runs"]
    assert resumed["constant_gains"] == first["constant_gains"]
    (run,) = first["runs"]
    assert 0 < run["base_success"] < 1
    assert run["base_success"] == run["frozen_success"] == first["constant_gains"][2]["success"]


def test_the_saved_run_is_chosen_on_other_starts_than_it_is_reported_on(regait):
    report = regait.json(*LEARN, "--terrain", MARGINAL_SLOPE, "--runs", "4", "--trials", "8")
    assert {run["base_success"] for run in report["runs"]} == {
        report["constant_gains"][2]["success"]
    }
    selection = [run["selection_success"] for run in report["runs"]]
    assert report["saved_run"] == selection.index(max(selection))
    assert selection != [run["frozen_success"] for run in report["runs"]]


def test_a_policy_that_was_validated_on_other_ground_is_not_returned(regait):
    assert not regait.json(*LEARN, "--out", "slope")["runs"][0]["handed_back"]
    (run,) = regait.json(*LEARN, "--from", "slope", "--terrain", "flat")["runs"]
    assert (run["handed_back"], run["base_success"]) == (True, 1)


def test_a_controller_that_was_not_beaten_is_handed_back(regait):
    printed = regait(*LEARN, "--terrain", "flat", "--out", "flat").stdout
    assert "did not beat the linear controller" in printed
    policy = json.loads((regait.folder / "flat/policy.json").read_text())
    assert policy["table"] == {"type": "known_only"}


@pytest.mark.parametrize("method", ["best", "two-step"])
def test_a_resumed_run_writes_the_files_of_an_unbroken_one(regait, method):
    regait(*LEARN, "--method", method, "--trials", "12", "--out", "whole")
    regait(*LEARN, "--method", method, "--trials", "5", "--out", "parts")
    regait(*LEARN, "--from", "parts", "--trials", "12", "--out", "parts", "--force")
    assert files_in(regait.folder / "parts") == files_in(regait.folder / "whole")


def test_successes_on_other_ground_do_not_count(regait):
    regait(*LEARN, "--terrain", "flat", "--out", "flat")
    run = regait.json(*LEARN, "--from", "flat")["runs"][0]
    assert run["trials"] >= 7
    assert run["frozen_success"] > 0


def test_threads_a_profile_and_a_body_file_change_nothing_that_they_should_not(regait):
    (regait.folder / "hill.csv").write_text("x_m;height_m\n0;0\n1;0\n3;0,1\n9;0,1\n")
    (regait.folder / "body.toml").write_text(regait("robot", "biped").stdout)
    common = (*LEARN, "--runs", "3", "--trials", "6")
    regait(*common, "--threads", "1", "--out", "a")
    regait(*common, "--threads", "2", "--terrain", "hill.csv", "--body", "body.toml", "--out", "b")
    assert files_in(regait.folder / "a") == files_in(regait.folder / "b")


def test_faults_and_parameters_reach_the_robot(regait):
    (regait.folder / "body.toml").write_text("splay_deg = 1\n")
    for change in (("--fault", "offset=0.04"), ("--fault", "push=6"), ("--body", "body.toml")):
        report = regait.json(*LEARN, "--terrain", "flat", "--trials", "1", *change)
        assert report["runs"][0]["base_success"] == 0


def test_ctrl_c_keeps_the_trials_so_far(regait):
    run = regait.start(*LEARN, "--trials", "10000", "--json", "--out", "cut")
    run.stderr.readline()
    run.stderr.readline()
    run.send_signal(signal.SIGINT)
    report = json.loads(run.communicate(timeout=60)[0])
    saved = json.loads((regait.folder / "cut/learner.json").read_text())
    assert report["interrupted"]
    assert len(saved["trials"]) == report["runs"][0]["trials_run"] > 0


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        ("--terrain absent.csv", "absent.csv: cannot be read"),
        ("--terrain ramp=5", "5deg"),
        ("--fault psuh=6", "did you mean 'push'"),
        ("--fault offset=nan", "offset=0.04"),
        ("--method twostep", "did you mean 'two-step'"),
        ("--trials 0", "trials is 0"),
    ],
)
def test_bad_input_exits_2_with_a_remedy_and_writes_nothing(regait, args, remedy):
    assert remedy in regait(*LEARN, *args.split(), status=2).stderr
    assert not list(regait.folder.iterdir())


def test_reproduce_shows_the_papers_numbers_beside_ours_and_saves_each_figure(regait):
    printed = regait("reproduce", "biped", "--runs", "2", "--out", "paper").stdout
    rows = {line[2:26].strip(): line[26:].split() for line in printed.splitlines()}
    with (regait.folder / "paper/figure4.csv").open() as file:
        curves = collections.Counter(row["learner"] for row in csv.DictReader(file))
    # A curve is as long as the longer of the two runs, which is their mean plus its standard error.
    for name in ("plain Sarsa", "hybrid", "two-step"):
        _, mean, _, standard_error = rows[name][:4]
        assert int(mean) + int(standard_error) == pytest.approx(curves[name], abs=1)
    assert int(rows["plain Sarsa"][1]) > int(rows["hybrid"][1])
    assert f"at most {curves['HME']}, or 100 for regait's default" in printed.replace("\n", " ")
    assert "Figure 2, the linear controller: falls" in printed
    assert "Figure 5, after two-step learning: still walking after 101 steps" in printed
    assert sorted(files_in(regait.folder / "paper")) == [f"figure{n}.csv" for n in (2, 4, 5, 6)]
