"""Seeded random gaits, damage, calibrations, outputs and stop times, with the simulation waived.

Limits and speeds come from the URDF and the servos' datasheets, not from regait.
"""

import collections
import json
import math
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
import yaml

import boards
import replay
import robot_files
from program import Regait
from sketches import build_on_host, run

FRAME_S = 0.02
STOP_FRAME_LIMIT = round(1.5 / FRAME_S)
STILL_FRAME_COUNT = 10
JOINT_LIMIT_RAD = 1.5
SECONDS_PER_60_DEG = {"sg90": 0.10, "hs-645mg": 0.20}
LEGS = [f"{side}_{row}" for row in ("front", "middle", "rear") for side in ("right", "left")]
JOINTS = [f"j_{leg}{link}" for leg in "abcdef" for link in range(3)]
US_PER_PCA9685_TICK = 122 / 25


@pytest.fixture(scope="module")
def robots_directory(tmp_path_factory):
    regait = Regait(tmp_path_factory.mktemp("properties"))
    source = robot_files.hexapod().save(regait.folder / "source")
    for servo in SECONDS_PER_60_DEG:
        regait("import", source, "--servo", servo, "--out", servo)
    return regait.folder


class Case:
    """Writes robot/ and gait.json. A defect is a chance of too fast, too wide or a moving lock."""

    def __init__(self, regait, robots_directory, seed, defect_chance):
        self.random = random = np.random.default_rng(seed)
        servo = random.choice(list(SECONDS_PER_60_DEG))
        shutil.copytree(robots_directory / servo, regait.folder / "robot", dirs_exist_ok=True)
        self.max_step_rad = np.full(18, math.radians(60) / SECONDS_PER_60_DEG[servo] * FRAME_S)
        self.driven, self.locked = np.full(18, True), np.full(18, False)
        self.options = ["gait.json", "--robot", "robot", "--skip-checks"]
        robot_file = regait.folder / "robot/robot.toml"
        robot_text, gait_damage = self.draw_damage(robot_file.read_text())
        robot_file.write_text(robot_text + self.draw_calibration())
        self.stand = random.uniform(-0.1, 0.1, 18).round(4)
        motion = self.draw_motion(random.random(3) < defect_chance)
        origin = dict.fromkeys(("version", "robot", "method", "pace", "from"), "")
        origin |= {"seed": 0, "generations": 0, "speed_m_s": 0, "damage": gait_damage}
        frames = {
            "frame_ms": 20,
            "joints": JOINTS,
            "stand": self.stand.tolist(),
            "motions": [motion],
        }
        gait = {
            "kind": "regait gait",
            "format": 1,
            "legs": LEGS,
            "origin": origin,
            "frames": frames,
        }
        (regait.folder / "gait.json").write_text(json.dumps(gait))
        sections = motion["start"], motion["loop"], motion["loop"], motion["stop"]
        path = np.array([self.stand, *(frame for each in sections for frame in each), self.stand])
        self.is_safe = not self.find_violations(path, self.locked)

    def draw_damage(self, robot_text):
        gait_damage = []
        for leg in self.random.choice(6, self.random.integers(3), replace=False):
            kind = self.random.choice(["locked", "locked", "limp", "missing", "weak=30%"])
            joints = slice(3 * leg, 3 * leg + 3)
            self.max_step_rad[joints] *= 0.3 if kind == "weak=30%" else 1
            self.driven[joints], self.locked[joints] = kind == "weak=30%", kind == "locked"
            match self.random.integers(3):
                case 0:
                    self.options += ["--damage", f"{leg}:{kind}"]
                case 1:
                    name = f'"{LEGS[leg]}"'
                    robot_text = robot_text.replace(name, f'{name}\ndamage = "{kind}"')
                case _:
                    gait_damage.append(f"{LEGS[leg]}:{kind}")
        return robot_text, gait_damage

    def draw_calibration(self):
        random = self.random
        self.channels = random.permutation(18)
        self.centre_us = random.integers(1400, 1600, 18)
        per_degree = (random.uniform(6, 11, 18) * random.choice([-1, 1], 18)).round(2)
        self.us_per_rad = per_degree * 180 / math.pi
        ends_us = self.centre_us + [[-1], [1]] * random.integers(450, 880, (2, 18))
        ends_rad = (ends_us - self.centre_us) / self.us_per_rad
        self.low_rad = np.maximum(ends_rad.min(axis=0), -JOINT_LIMIT_RAD)
        self.high_rad = np.minimum(ends_rad.max(axis=0), JOINT_LIMIT_RAD)
        line = "{} = {{ channel = {}, centre = {}, per_degree = {}, min = {}, max = {} }}\n"
        columns = JOINTS, self.channels, self.centre_us, per_degree, *ends_us
        return "\n[calibration.pulse]\n" + "".join(map(line.format, *columns))

    def draw_motion(self, defects):
        random = self.random
        is_too_fast, is_too_wide, moves_locked_leg = defects
        period = random.integers(20, 160)
        start_length = random.choice([30, 60, 400])
        amplitude_rad = np.minimum(0.55, self.max_step_rad / (2 * math.pi / period + 1 / 30))
        amplitude_rad *= random.uniform(0.3, 0.99, 18) * (moves_locked_leg | ~self.locked)
        phase_rad = random.uniform(0, 2 * math.pi, 18)
        if is_too_wide:
            amplitude_rad[random.integers(18)] = random.uniform(0.6, 1.7)

        def make_frames(indices, envelope):
            wave = np.sin(2 * math.pi * indices[:, None] / period + phase_rad)
            return (self.stand + envelope[:, None] * amplitude_rad * wave).round(4)

        start = make_frames(np.arange(-start_length, 0), np.linspace(0, 1, start_length + 1)[1:])
        loop = make_frames(np.arange(period), np.ones(period))
        stop = make_frames(np.arange(40), np.linspace(1, 0, 41)[:-1])
        if is_too_fast:
            section = (start, loop, stop)[random.integers(3)]
            section[random.choice([0, -1, random.integers(len(section))]), random.integers(18)] += (
                0.3
            )
        sections = {"start": start.tolist(), "loop": loop.tolist(), "stop": stop.tolist()}
        return {"direction": "forward"} | sections

    def find_violations(self, angles_rad, held, tolerance_rad=0):
        steps_rad = np.abs(np.diff(angles_rad, axis=0))
        outside = (angles_rad < self.low_rad - 1e-9) | (angles_rad > self.high_rad + 1e-9)
        checks = {
            "limit": outside[:, self.driven].any(),
            "speed": (steps_rad > self.max_step_rad + tolerance_rad)[:, self.driven].any(),
            "held": steps_rad[:, held].any(),
        }
        return [name for name, violated in checks.items() if violated]

    def check_pulses(self, frames_us, stop_index):
        """`frames_us` has {channel: pulse} for each frame; the stop came at `stop_index`."""
        assert {channel for frame in frames_us for channel in frame} == set(
            self.channels[self.driven]
        )
        pulses_us = [
            [frame.get(channel, np.nan) for channel in self.channels] for frame in frames_us
        ]
        angles_rad = (np.array(pulses_us) - self.centre_us) / self.us_per_rad
        assert self.find_violations(angles_rad, [], tolerance_rad=1e-9) == []
        offsets_us = np.abs((angles_rad - self.stand) * self.us_per_rad)[stop_index:, self.driven]
        is_standing = offsets_us.max(axis=1) <= US_PER_PCA9685_TICK / 2 + 1e-6
        assert any(
            is_standing[first : first + STILL_FRAME_COUNT].sum() == STILL_FRAME_COUNT
            for first in range(STOP_FRAME_LIMIT)
        )


def check_csv(regait, case):
    angles_rad = replay.read_frames(regait.folder / "out")[1]
    assert case.find_violations(angles_rad, ~case.driven, tolerance_rad=1e-9) == []


def check_ros2(regait, case):
    trajectory = yaml.load((regait.folder / "out").read_text(), yaml.CSafeLoader)
    assert trajectory["joint_names"] == np.array(JOINTS)[case.driven].tolist()
    angles_rad = np.tile(case.stand, (len(trajectory["points"]), 1))
    angles_rad[:, case.driven] = [point["positions"] for point in trajectory["points"]]
    assert case.find_violations(angles_rad, [], tolerance_rad=1e-9) == []


def run_player(regait, stop_frames):
    """Steps the exported C file `out`. Yields each run's frames, and the index of its stop."""
    program, source = regait.folder / "step_player", Path(__file__).with_name("step_player.c")
    run("cc", "-std=c99", f'-DGAIT_SOURCE="{regait.folder / "out"}"', source, "-o", program)
    runs = collections.defaultdict(list)
    for line in run(program, *map(str, stop_frames)).stdout.splitlines():
        run_index, frame, *pairs = map(int, line.split())
        runs[run_index].append((frame, dict(zip(pairs[::2], pairs[1::2], strict=True))))
    for run_index, stop_frame in enumerate(stop_frames):
        frame_numbers, frames_us = zip(*runs[run_index], strict=True)
        yield frames_us, frame_numbers.index(stop_frame + 1)


def check_c(regait, case):
    for frames_us, stop_index in run_player(regait, [0, *case.random.integers(1, 600, 7)]):
        case.check_pulses(frames_us, stop_index)


@pytest.mark.parametrize(
    ("target", "check"), [("csv", check_csv), ("ros2", check_ros2), ("c", check_c)]
)
def test_an_export_is_either_safe_or_refused(regait, robots_directory, target, check):
    safe_count = 0
    for index in range(30):
        case = Case(regait, robots_directory, [index, len(target)], defect_chance=0.25)
        options = ("--to", target, "--out", "out", "--force")
        regait("export", *case.options, *options, status=0 if case.is_safe else 2)
        if case.is_safe:
            check(regait, case)
            safe_count += 1
    assert 8 <= safe_count <= 24


@pytest.mark.parametrize("seed", range(3))
def test_a_sketch_is_safe_and_stops_in_time(regait, robots_directory, seed):
    case = Case(regait, robots_directory, [seed, 100], defect_chance=0)
    regait("export", *case.options, "--to", "arduino-pca9685", "--out", "walk.ino")
    run_sketch = build_on_host(regait.folder / "walk.ino")
    for stop_s in case.random.uniform(5, 15, 4).round(2):
        frames = run_sketch(stop_s + 3, 0.1, "f\n", stop_s, "s\n")
        frames_us = [
            {
                channel: count * US_PER_PCA9685_TICK
                for channel, count in enumerate(frame)
                if 0 < count < 4096
            }
            for frame in frames
        ]
        case.check_pulses(frames_us, len(frames_us) - round(3 / FRAME_S))


@pytest.mark.parametrize("seed", range(2))
def test_play_is_safe_and_stops_in_time(regait, robots_directory, seed):
    case = Case(regait, robots_directory, [seed, 200], defect_chance=0)
    board, servo_count = boards.Ssc32(), int(case.driven.sum())
    process = regait.start("play", *case.options, *board.link, "--yes", "--seconds", "60")
    stop_indices = []

    def request_stop():
        stop_indices.append(len(board.log))
        process.send_signal(signal.SIGINT)

    board.schedule(servo_count, int(case.random.integers(130, 200)), request_stop)
    errors = process.communicate(timeout=120)[1]
    board.unplug()
    assert process.returncode == 0, errors
    frames_us = [{at: us for at, us in goals.items() if us} for _, goals in board.log]
    case.check_pulses(frames_us, stop_indices[0])


def test_a_trotting_quadruped_stays_up_when_stopped_at_any_phase(regait):
    regait("import", robot_files.dog().save(regait.folder / "source"), "--out", "robot")
    regait("gait", "robot", "--rollouts", "1200", "--out", "gait")
    frames = json.loads((regait.folder / "gait/gait.json").read_text())["frames"]
    robot_files.add_calibration(regait.folder / "robot/robot.toml", frames["joints"])
    regait("export", "gait", "--robot", "robot", "--to", "c", "--out", "out")
    stop_frames = range(1, 100, 7)
    for stop_frame, (frames_us, stop_index) in zip(
        stop_frames, run_player(regait, stop_frames), strict=True
    ):
        # From standing until just before it sits; the replay then holds the last frame.
        walk_us = frames_us[stop_index - stop_frame - 2 : stop_index + 55]
        angles_rad = np.radians((np.array([list(frame.values()) for frame in walk_us]) - 1500) / 6)
        model, delay_s = replay.as_built(regait.folder / "robot/scene.xml", stop_frame)
        result = replay.play(model, delay_s, frames["joints"], angles_rad)
        assert result["tilt_deg"] < 20
        assert result["dragging"] == 0
