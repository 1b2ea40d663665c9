import csv
import itertools
import json
import os
import re

import pytest

from browser import Report, chromium
from program import Regait
from sketches import MEGA, error_of_best_match, frames_of, run

STEP = "step=40mm"
QUICK = "--generations", "8", "--starts", "6"


class Learned:
    """Reflexes for the calibrated hexapod on a step that stops its gait."""

    def __init__(self, folder, hexapod):
        self.regait, self.hexapod = Regait(folder), hexapod
        self.result = self.learn("--terrain", STEP, "--out", "step")
        self.folder = folder / "step"
        self.gait = json.loads((self.folder / "gait.json").read_text())
        with open(self.folder / "imu.csv", newline="") as file:
            self.rows = list(csv.reader(file))[1:]

    def learn(self, *options):
        words = "learn", self.hexapod.robot, "--gait", self.hexapod.gait, *QUICK, *options
        return self.regait.json(
            *words, env=os.environ | {"XDG_CACHE_HOME": str(self.regait.folder)}
        )

    def loops(self):
        """The one that each cycle plays, from the gait's first."""
        reflexes, motion = self.gait["frames"]["reflexes"], self.hexapod.frames["motions"][0]
        frame, played = len(motion["start"]), []
        while frame < len(self.rows):
            played.append(int(self.rows[frame][-1]))
            frame += len(reflexes[played[-1]].get("frames", motion["loop"]))
        return played


@pytest.fixture(scope="module")
def learned(tmp_path_factory, hexapod):
    return Learned(tmp_path_factory.mktemp("reflexes"), hexapod)


def test_reflexes_get_over_a_step_that_stops_the_gait(learned):
    (one,) = learned.result["runs"]
    assert one["solved"]
    assert one["base_success"] <= 0.2
    assert one["frozen_success"] >= 0.8
    assert one["known_share_flat"] > one["frozen"]["known_share_uneven"] + 0.2
    trials = (learned.folder / "trials.csv").read_text().splitlines()[1:]
    assert len(trials) == one["trials"]
    assert trials[0].endswith(",0")  # the first is the gait's alone


def test_the_cache_and_the_thread_count_change_nothing(learned):
    again = learned.learn("--terrain", STEP, "--threads", "1", "--out", "again")
    assert again["prepare_s"] < learned.result["prepare_s"]
    assert again["runs"] == learned.result["runs"]
    assert json.loads((learned.regait.folder / "again/gait.json").read_text()) == learned.gait


def test_a_gait_that_needs_no_help_is_handed_back(learned):
    (one,) = learned.learn("--terrain", "step=1mm", "--out", "easy")["runs"]
    assert (one["handed_back"], one["frozen_success"], one["known_share_flat"]) == (True, 1, 1)


def test_the_firmware_makes_the_librarys_decisions_on_time(learned, simulate):
    hexapod, regait = learned.hexapod, learned.regait
    made = regait.json(
        "export", "step", "--robot", hexapod.robot, "--to", "arduino", "--out", "walker"
    )
    sketch = regait.folder / made["file"]
    numbers = ",\n".join(", ".join(row[1:7]) for row in learned.rows)
    replay = f"""
      static const float log[] PROGMEM = {{{numbers}}};
      static unsigned next;
      if (next == {6 * len(learned.rows)}) return 0;
      reading->roll_deg = pgm_read_float(&log[next++]);
      reading->pitch_deg = pgm_read_float(&log[next++]);
      reading->heading_deg = pgm_read_float(&log[next++]);
      for (double& rate : reading->rates_deg_s) rate = pgm_read_float(&log[next++]);
      return 1;"""
    tell = "if (player.phase == REGAIT_LOOPING && !player.frames_left) Serial.print(player.loop);"
    step = "regait_reflex_step(&reflexes, &player);"
    text = sketch.read_text().replace("(void)reading;\n  return 0;", replay)
    sketch.write_text(text.replace(step, step + tell))
    seen = simulate(sketch, MEGA, 6 + len(learned.rows) / 50, 0.1, "f\n")
    wanted = learned.loops()
    played = [int(digit) for digit in seen["uart"].splitlines()[-1]]
    assert len(set(wanted)) > 1
    assert played[: len(wanted)] == wanted
    assert played[-1] == 0  # with no more readings, the gait walks on alone
    # No frame is held twice while it thinks: the middle of each loop comes out whole.
    frames = frames_of(seen["pulses"])
    for loop in set(wanted) - {0}:
        rows = learned.gait["frames"]["reflexes"][loop]["frames"][-10:]
        assert error_of_best_match(frames, [hexapod.commands("pulse", row) for row in rows]) < 2
    for channel, _, _, low, high in hexapod.calibration("pulse"):
        assert all(low <= frame[channel] <= high for frame in frames)
    starts_us = [start_us for start_us, _ in seen["pulses"][0]]
    assert max(later - first for first, later in itertools.pairwise(starts_us)) < 20_100
    tables = int(re.search(r"(\d+) bytes of tables", " ".join(made["notes"]))[1])
    assert seen["flash"] - tables - 24 * len(learned.rows) < 8000


def test_the_c_export_needs_only_the_users_one_function(learned):
    regait, robot = learned.regait, learned.hexapod.robot
    regait("export", "step", "--robot", robot, "--to", "c", "--out", "gait.c")
    strict = "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", "-O2", "-ffreestanding"
    for compiler in (("g++", "-xc++"), ("gcc", "-std=c99")):
        run(*compiler, *strict, "-c", "gait.c", cwd=regait.folder)
    assert run("nm", "--undefined-only", regait.folder / "gait.o").stdout.split() == [
        "U",
        "regait_read_imu",
    ]
    notes = regait.json("export", "step", "--robot", robot, "--to", "csv", "--out", "a.csv")[
        "notes"
    ]
    assert "without its reflexes" in " ".join(notes)


@pytest.mark.parametrize(
    ("table", "options", "reason"),
    [
        ({"type": "known_only"}, (), "learning found none"),
        (None, ("--motion", "left"), "only while it walks forward"),
    ],
)
def test_a_sketch_without_reflexes_gives_the_true_reason(regait, learned, table, options, reason):
    gait = json.loads(json.dumps(learned.gait))
    gait["reflex_policy"]["table"] = table or gait["reflex_policy"]["table"]
    (regait.folder / "gait.json").write_text(json.dumps(gait))
    words = "export", "gait.json", "--robot", learned.hexapod.robot, "--to", "arduino", *options
    notes = " ".join(regait.json(*words, "--skip-checks", "--out", "walker")["notes"])
    assert reason in notes
    assert "only in C or a sketch" not in notes


def test_an_alternative_past_a_limit_is_refused(learned):
    gait = json.loads(json.dumps(learned.gait))
    gait["frames"]["reflexes"][4]["frames"][2][0] = 3
    (learned.regait.folder / "bad.json").write_text(json.dumps(gait))
    words = "export", "bad.json", "--robot", learned.hexapod.robot, "--to", "c", "--out", "bad.c"
    assert (
        "frame 3 of the forward reflex 'climbing, left'" in learned.regait(*words, status=2).stderr
    )


def test_the_report_shows_where_the_reflexes_act(learned):
    with chromium() as browser:
        report = Report(browser, learned.folder / "report.html")
        dots = report.chart("Along the route")["series"]["a reflex acts"]
        assert report.problems == []
    assert len(dots) == sum(loop != 0 for loop in learned.loops())
    assert any(0.7 < dot["x"] < 1.3 for dot in dots)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("servobot",), "--gait is missing"),
        (("biped", "--gait", "gait.json"), "not for the biped"),
        (("servobot", "--gait", "gait.json", "--fault", "push=6"), "only for the biped"),
    ],
)
def test_options_of_the_other_kind_are_refused(regait, words, complaint):
    assert complaint in regait("learn", *words, status=2).stderr
