import csv
import itertools
import json
import math
import re

import pytest
import yaml

import robot_files
from sketches import LED_PIN, MEGA, UNO, error_of_best_match, frames_of, run, write_calibrated_copy


def motion_frames(hexapod, index):
    motion = hexapod.frames["motions"][index]
    return motion["start"] + motion["loop"] + motion["stop"]


def test_twelve_servos_walk_on_an_uno(regait, simulate):
    regait("gait", "servobot", "--out", "gait")
    regait(
        "export", "gait", "--robot", "servobot", "--to", "csv", "--seconds", "2", "--out", "a.csv"
    )
    with open(regait.folder / "a.csv", newline="") as file:
        joints, *rows = [row[1:] for row in csv.reader(file)]
    robot = write_calibrated_copy(regait, "servobot", joints)
    made = regait.json("export", "gait", "--robot", robot, "--to", "arduino", "--out", "walk")
    assert made["file"] == "walk/walk.ino"
    seen = simulate(regait.folder / made["file"], UNO, 7.5, 0.1, "F\r\n", 4.5, "x\n")
    wanted = [{at: 1500 + 10 * math.degrees(float(a)) for at, a in enumerate(row)} for row in rows]
    assert error_of_best_match(frames_of(seen["pulses"]), wanted) < 2
    firsts_us = [seen["pulses"][channel][0][0] for channel in range(12)]
    assert all(later - first > 95_000 for first, later in itertools.pairwise(firsts_us))
    starts_us = [start_us for start_us, _ in seen["pulses"][0]]
    assert (starts_us[-1] - starts_us[0]) / (len(starts_us) - 1) == pytest.approx(20_000, abs=1)
    assert starts_us[-1] < 7.3e6
    assert "x sits" in seen["uart"]


@pytest.mark.parametrize("board", [MEGA, UNO], ids=["mega", "uno"])
def test_eighteen_servos_change_motion_while_letters_keep_coming(regait, simulate, hexapod, board):
    made = regait.json(
        "export", hexapod.gait, "--robot", hexapod.robot, "--to", "arduino", "--out", "a"
    )
    if board is UNO:
        # An Uno has 17 servo pins, so to load it fully the 18th servo is given the LED's.
        sketch = regait.folder / made["file"]
        sketch.write_text(
            sketch.read_text().replace(": channel + 2;", ": channel == 17 ? 13 : channel + 2;")
        )
    for score in made["rescores"]:
        assert score["exported_m_s"] == pytest.approx(score["exact_m_s"], rel=0.05)
    typed = (0.1, "f\n", 3.8, "l" + " " * 30_000)
    seen = simulate(regait.folder / made["file"], board, 7.2, *typed)
    if board is UNO:
        seen["pulses"][17] = seen["pin_pulses"][LED_PIN]
    frames = frames_of(seen["pulses"])
    forward, _, left, _ = hexapod.frames["motions"]
    for wanted in (
        forward["start"] + forward["loop"],
        forward["loop"] + forward["stop"],
        left["start"],
    ):
        assert error_of_best_match(frames, [hexapod.commands("pulse", f) for f in wanted]) < 2
    tables = int(re.search(r"(\d+) bytes of tables", made["notes"][0])[1])
    assert seen["flash"] - tables < 8000
    assert seen["memory"] < 1500


def test_eighteen_servos_go_through_two_pca9685_boards_on_an_uno(regait, simulate, hexapod):
    robot = hexapod.robot.with_name("clocked.toml")
    robot.write_text(hexapod.robot.read_text() + "[board]\npca9685_clock_mhz = [25, 26.4]\n")
    made = regait.json(
        "export", hexapod.gait, "--robot", robot, "--to", "arduino-pca9685", "--out", "a"
    )
    seen = simulate(
        regait.folder / made["file"], UNO, 12, 0.1, "s\n", 4.5, "b\n", 4.6, "f\n", 8, "x\n"
    )
    writes = [write[1:] for write in seen["i2c"]]
    # round(clock / (4096 x 50 Hz)) - 1 is 121 and 128.
    assert writes[:8] == [
        [address, *pair]
        for address, prescale in ((0x40, 121), (0x41, 128))
        for pair in ((0, 0x10), (0xFE, prescale), (0, 0), (0, 0xA0))
    ]
    wanted = []
    for frame in motion_frames(hexapod, 1):
        for channel, us in hexapod.commands("pulse", frame).items():
            ticks = round(us * (25 / 122 if channel < 16 else 26.4 / 129))
            wanted.append(
                [0x40 + channel // 16, 6 + 4 * (channel % 16), 0, 0, ticks % 256, ticks // 256]
            )
    assert any(writes[first : first + len(wanted)] == wanted for first in range(8, len(writes), 18))
    assert {tuple(write[2:]) for write in writes[-36:]} == {(0, 0, 0, 0x10)}
    # The robot is released in both frames, so the player takes equally long before each.
    assert seen["i2c"][8 + 18 * 590][0] - seen["i2c"][8][0] == pytest.approx(11.8e6, abs=1000)
    tables = int(re.search(r"(\d+) bytes of tables, and fits an Uno", " ".join(made["notes"]))[1])
    # The manual's largest tables must fit beside the code in a Nano's flash.
    assert seen["flash"] - tables + 21_200 <= 30_720


@pytest.mark.parametrize("outputs", ["arduino", "arduino-pca9685"])
def test_the_bridge_keeps_up_with_full_frames(regait, simulate, outputs):
    sketch = regait.folder / regait.json("bridge", outputs, "--out", "bridge")["file"]
    typed = []
    for frame in range(20):
        line = "".join(f"#{at}P{1000 + 40 * at + frame}" for at in range(17))
        typed += [0.1 + 0.02 * frame, line + "\rQ\r"]
    seen = simulate(sketch, UNO, 0.7, *typed, 0.55, "#3P9000#4P0P1200\rQ\r")
    assert seen["uart"] == "." * 20
    wanted_us = {at: 1019 + 40 * at for at in range(17)}
    if outputs == "arduino":
        assert {at: each[-1][1] for at, each in seen["pulses"].items()} == pytest.approx(
            wanted_us, abs=2
        )
        assert seen["pulses"][4][-1][0] < 0.6e6 < seen["pulses"][3][-1][0]
    else:
        ticks = {(w[1] - 0x40) * 16 + (w[2] - 6) // 4: w[5] + 256 * w[6] for w in seen["i2c"][8:]}
        wanted = {at: round(us * 25 / 122) for at, us in wanted_us.items()} | {4: 4096}
        assert {at: ticks[at] for at in range(17)} == wanted


def test_the_c_export_is_clean_c99_and_cpp_whatever_the_names(regait):
    hostile = '*/ #error \\\\ ??/ \\" é /*'
    text = regait("robot", "quadruped").stdout
    for name in ("quadruped", "left_rear"):
        text = text.replace(f'name = "{name}"', f'name = "{hostile}"')
    text += "[calibration.pulse]\n"
    legs = ("right_front", "left_front", "right_rear", hostile)
    for at, joint in enumerate(f"{leg}_{part}" for leg in legs for part in ("swing", "lift")):
        text += f'"{joint}" = {{channel={at}, centre=1500, per_degree=9, min=900, max=2100}}\n'
    (regait.folder / "odd.toml").write_text(text)
    regait("gait", "odd.toml", "--out", "gait")
    regait("export", "gait", "--robot", "odd.toml", "--to", "c", "--out", "gait.c")
    (regait.folder / "main.c").write_text(
        '#define REGAIT_DECLARATIONS_ONLY\n#include "gait.c"\nint main(void) { regait_player p;\n'
        "regait_init(&p, &regait_exported); regait_want(&p, REGAIT_STAND);\n"
        "for (int i = 0; i < 200; ++i) regait_step(&p);\n"
        "return p.enabled == 8 && p.command[7] == 1500 ? 0 : 1; }\n"
    )
    strict = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror", "-O2")
    for compiler in (
        ("g++", "-xc++"),
        ("avr-gcc", "-std=c99", "-mmcu=atmega328p"),
        ("gcc", "-std=c99"),
    ):
        run(*compiler, *strict, "-ffreestanding", "-c", "gait.c", cwd=regait.folder)
    assert run("nm", "--undefined-only", regait.folder / "gait.o").stdout == ""
    run("gcc", "-std=c99", *strict, "main.c", "gait.o", cwd=regait.folder)
    run(regait.folder / "a.out")


def test_exports_refuse_what_is_out_of_range_uncalibrated_or_too_large(regait, hexapod):
    def refusal(robot, to, gait=hexapod.gait):
        message = regait(
            "export", gait, "--robot", robot, "--to", to, "--out", "x", status=2
        ).stderr
        assert not (regait.folder / "x").exists()
        return message

    assert "'j_a0' has no line under [calibration.pulse]" in refusal(hexapod.bare, "arduino")
    assert "4 legs of 2 joints" in refusal(hexapod.robot, "opencat")
    narrow = hexapod.robot.with_name("narrow.toml")
    narrow.write_text(
        hexapod.robot.read_text().replace("min = 573, max = 2427", "min = 1450, max = 1550", 1)
    )
    for to in ("c", "arduino", "arduino-pca9685", "csv", "ros2"):
        assert re.search(
            r"narrow.toml: frame \d+ of the forward start sends 'j_a0' [\d.]+ degrees",
            refusal(narrow, to),
        )
    regait("gait", narrow, "--from", hexapod.gait, "--rollouts", "600", "--out", "fitted")
    regait("export", "fitted", "--robot", narrow, "--to", "c", "--out", "fitted.c")
    long = json.loads(hexapod.gait.read_text())
    long["frames"]["motions"][1]["loop"] *= 100
    (regait.folder / "long.json").write_text(json.dumps(long))
    assert re.search(
        r"backward loop.* \d+ bytes more than a Mega",
        refusal(hexapod.robot, "arduino", "long.json"),
    )


def test_a_ros_trajectory_ramps_in_walks_and_ends_standing(regait, hexapod):
    options = ("--to", "ros2", "--motion", "left", "--seconds", "2", "--out", "walk.yaml")
    regait("export", hexapod.gait, "--robot", hexapod.bare, *options)
    message = yaml.safe_load((regait.folder / "walk.yaml").read_text())
    assert message["joint_names"] == hexapod.joints
    times_s = [
        p["time_from_start"]["sec"] + p["time_from_start"]["nanosec"] / 1e9
        for p in message["points"]
    ]
    assert times_s == pytest.approx([3 + 0.02 * at for at in range(len(times_s))])
    left, stand = hexapod.frames["motions"][2], hexapod.frames["stand"]
    loops = math.ceil((100 - len(left["start"])) / len(left["loop"]))
    wanted = [stand, *left["start"], *left["loop"] * loops, *left["stop"], stand]
    for point, frame in zip(message["points"], wanted, strict=True):
        assert point["positions"] == pytest.approx(frame, abs=1e-4)


def test_an_opencat_skill_has_petois_columns_zeros_and_frame_limit(regait):
    regait("import", robot_files.dog().save(regait.folder / "source"), "--out", "dog")
    regait("gait", "dog", "--rollouts", "1000", "--out", "gait")
    export = ("export", "gait", "--robot", "dog", "--to", "opencat")
    made = regait.json(*export, "--out", "skill.h")
    body = (regait.folder / "skill.h").read_text().split("{")[1]
    count, roll, pitch, ratio, *angles = map(int, re.findall(r"-?\d+", body))
    frames = json.loads((regait.folder / "gait/gait.json").read_text())["frames"]
    loop = frames["motions"][0]["loop"]
    assert (count, roll, pitch, ratio) == (len(loop), 0, 0, 1)
    # This dog's legs hang straight down at 0, where Petoi's knee is at 90.
    legs = ("front_left", "front_right", "hind_right", "hind_left")
    wanted = [
        math.degrees(frame[frames["joints"].index(f"j_{leg}_{part}")]) + zero
        for frame in loop
        for part, zero in (("thigh", 0), ("shin", 90))
        for leg in legs
    ]
    assert angles == pytest.approx(wanted, abs=3)
    assert made["rescores"][0]["exported_m_s"] > 0
    assert "more than the 55" in regait(*export, "--frame-ms", "5", "--out", "b", status=2).stderr
    assert (
        regait.json(*export, "--frame-ms", "10", "--max-frames", "127", "--out", "b")["loop_ticks"]
        == 2 * count
    )


def test_the_bipeds_policy_fits_a_mega_and_passes_its_own_test_there(regait, simulate):
    regait("learn", "biped", "--trials", "30", "--out", "learned")
    sketch = regait.folder / "policy/policy.ino"
    regait("export", "learned", "--to", "c", "--out", "policy/policy.h")
    sketch.write_text(
        '#include "policy.h"\n'
        "void setup() { Serial.begin(115200); Serial.print(REGAIT_ANCHORS); Serial.print(' ');\n"
        "Serial.print(regait_policy_test()); }\nvoid loop() {}\n"
    )
    seen = simulate(sketch, MEGA, 2)
    anchors, failures = map(int, seen["uart"].split())
    assert (anchors > 100, failures) == (True, 0)
    assert seen["flash"] < 20_000
    assert seen["memory"] < 400
