import ctypes
import functools
import itertools
import os
import signal
import subprocess
import sys
import termios
import time
import tomllib
from pathlib import Path

import numpy as np
import pytest

import boards
import replay

# The hexapod's calibration is wider than a Maestro's factory limits.
WIDE_MAESTRO = functools.partial(boards.Maestro, limits_us=(500, 2500))
BOARD_TYPES = (WIDE_MAESTRO, boards.Ssc32, boards.Feetech, boards.Dynamixel1, boards.Dynamixel2)


def play(hexapod, board, *options):
    return hexapod.make_play_arguments(board, *options)


def test_every_board_is_sent_a_gait_that_walks_at_its_own_speed(regait, hexapod, plug):
    plugged = [plug(kind) for kind in BOARD_TYPES]
    runs = [regait.start(*play(hexapod, board, "--yes")) for board in plugged]
    for board, run in zip(plugged, runs, strict=True):
        assert "Walked for" in run.communicate()[0]
        hexapod.assert_stood_sat_and_released(board)
        assert [len(goals) for _, goals in board.log[:6]] == [1, 1, 1, 1, 1, 1]
        for at, _, _, low, high in hexapod.calibration(board.kind):
            assert all(low <= goals[at] <= high for _, goals in board.log if goals.get(at))
        sent = hexapod.get_sent_angles_rad(board)
        first = np.array(hexapod.frames["motions"][0]["start"])
        begin = min(
            range(len(sent) - 250), key=lambda at: np.abs(sent[at : at + len(first)] - first).max()
        )
        assert np.abs(sent[begin : begin + len(first)] - first).max() < 0.003
        walked = replay.replay(hexapod.scene, hexapod.joints, sent[begin - 1 :], robots=3)
        assert walked["speed_m_s"] == pytest.approx(hexapod.speed_m_s, rel=0.05)
        times_s = [at for at, _ in board.frames(18)]
        assert np.median(np.diff(times_s)) == pytest.approx(0.02, abs=0.002)
    assert len(plugged[-1].watchdogs) == 18
    assert plugged[-1].log[0][1] == {1: 2060}


def test_signals_and_bad_news_end_with_sitting_and_releasing(regait, hexapod, plug):
    cases = [
        (WIDE_MAESTRO, lambda board, run: run.send_signal(signal.SIGINT), 0, "Stopped after"),
        (boards.Ssc32, lambda board, run: run.send_signal(signal.SIGTERM), 0, "Stopped after"),
        (
            boards.Feetech,
            lambda board, run: [run.send_signal(each) for each in (signal.SIGHUP, signal.SIGTERM)],
            0,
            "Stopped after",
        ),
        (boards.Ssc32, lambda board, run: setattr(board, "mute", True), 1, "stopped answering"),
        (WIDE_MAESTRO, lambda board, run: setattr(board, "errors", 32), 1, "(timeout)"),
        (
            boards.Dynamixel1,
            lambda board, run: board.errors.update({7: 4}),
            1,
            "7 reports an error (overheating)",
        ),
        (
            boards.Dynamixel2,
            lambda board, run: board.memory[3].__setitem__(64, 0),
            1,
            "3 has lost its torque",
        ),
    ]
    plugged = [plug(case[0]) for case in cases]
    runs = [regait.start(*play(hexapod, board, "--yes", "--seconds", "600")) for board in plugged]
    for board, run, case in zip(plugged, runs, cases, strict=True):
        board.wait_for(lambda board=board: len(board.frames(18)) > 130)
        case[1](board, run)
    for board, run, (_, _, status, words) in zip(plugged, runs, cases, strict=True):
        assert words in "".join(run.communicate(timeout=30))
        assert run.returncode == status
        hexapod.assert_stood_sat_and_released(board)


def test_a_second_ctrl_c_releases_at_once_and_a_pulled_cable_is_explained(regait, hexapod, plug):
    pressed, pulled = plug(WIDE_MAESTRO), plug(boards.Dynamixel1)
    runs = [regait.start(*play(hexapod, board, "--yes")) for board in (pressed, pulled)]
    pressed.wait_for(lambda: len(pressed.frames(18)) > 130)
    runs[0].send_signal(signal.SIGINT)
    time.sleep(0.3)
    runs[0].send_signal(signal.SIGINT)
    sent = len(pressed.log)
    runs[0].communicate()
    pressed.wait_for(lambda: pressed.released)
    assert len(pressed.log) < sent + 20
    pulled.unplug()
    assert "the port was lost" in runs[1].communicate()[1]
    assert runs[1].returncode == 1


def test_nothing_moves_until_all_is_checked_and_confirmed(regait, hexapod, plug):
    def refusal(board, *options, status, **more):
        message = regait(*play(hexapod, board, *options), status=status, **more).stderr
        assert board.log == []
        return message

    assert "--yes" in refusal(plug(boards.Maestro), status=1, input="")
    assert "nothing moved" in refusal(plug(boards.Feetech), status=1, input="no\n")
    assert "at 9600 baud" in refusal(plug(boards.Ssc32), "--yes", "--baud", "9600", status=2)
    assert "servo 16 does not answer" in refusal(
        plug(boards.Feetech, ids=range(1, 16)), "--yes", status=1
    )
    silent = plug(boards.Maestro)
    silent.mute = True
    assert "command port" in refusal(silent, "--yes", status=1)
    wheel, tight, twisted = (plug(boards.Dynamixel1) for _ in range(3))
    wheel.memory[5][8:10] = (0).to_bytes(2, "little")
    tight.memory[1][8:10] = (515).to_bytes(2, "little")
    twisted.memory[1][36:38] = (5).to_bytes(2, "little")
    assert "position mode" in refusal(wheel, "--yes", status=1)
    assert "between 0 and 515" in refusal(tight, "--yes", status=1)
    assert "turn it by hand" in refusal(twisted, "--yes", status=1)
    for robot, port, words in (
        (hexapod.bare, silent.port, "not driven on guesses"),
        (hexapod.robot, regait.folder / "absent", "plug the board in"),
        (hexapod.robot, hexapod.gait, "not a serial port"),
    ):
        options = ("--robot", robot, "--driver", "ssc32", "--port", port, "--yes")
        assert words in regait("play", hexapod.gait, *options, status=2).stderr


def test_a_port_without_permission_gets_the_remedy(regait, hexapod, plug):
    def give_up_roots_right_to_any_file():
        ctypes.CDLL(None).prctl(24, 1)  # PR_CAPBSET_DROP, CAP_DAC_OVERRIDE

    board = plug(boards.Maestro)
    os.chmod(board.port, 0)
    done = regait(
        *play(hexapod, board), status=2, preexec_fn=give_up_roots_right_to_any_file, input=""
    )
    assert "dialout" in done.stderr


def test_a_ruler_robot_plays_through_libserialport_without_its_lost_leg(regait, plug):
    shim = regait.folder / "shim.so"
    source = Path(__file__).with_name("as_usb_serial.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", shim], check=True)
    board = plug(boards.Dynamixel2, ids=range(1, 11))
    robot = regait.folder / "mine.toml"
    robot.write_text(regait("robot", "servobot").stdout)
    joints = regait.json("calibrate", robot, *board.link, input="")["left"]
    numbers = "centre = 2048, per_degree = 11.38, min = 1024, max = 3072"
    calibration = (f"{name} = {{ id = {n + 1}, {numbers} }}" for n, name in enumerate(joints[:10]))
    robot.write_text(robot.read_text() + lines("[calibration.dynamixel2]", *calibration))
    regait("gait", robot, "--damage", "5:missing", "--generations", "50", "--out", "gait")
    options = (
        "--robot",
        robot,
        "--damage",
        "5:missing",
        *board.link,
        "--seconds",
        "0.1",
        "--skip-checks",
    )
    regait(
        "play",
        "gait",
        *options,
        "--baud",
        "115200",
        input="Y\n",
        env=os.environ | {"LD_PRELOAD": str(shim)},
    )
    assert termios.tcgetattr(board.slave)[4] == termios.B115200
    board.wait_for(lambda: board.released)
    assert sorted(board.goals) == list(range(1, 11))


def lines(*answers):
    return "".join(f"{answer}\n" for answer in answers)


def test_calibrating_a_ruler_robot_saves_as_it_goes_and_keeps_the_files_text(regait, plug):
    path = regait.folder / "mine.toml"
    before = (
        ("\ufeff" + regait("robot", "servobot").stdout + "# ünd so weiter")
        .replace("\n", "\r\n")
        .encode()
    )
    path.write_bytes(before)
    board = plug(boards.Maestro)
    swing = (
        7,
        "1750",
        "what",
        "+5000",
        "",
        "-400",
        "-100",
        "",
        "1600",
        "2030",
        "",
        "1300",
        "1200",
        "",
    )
    done = regait.json("calibrate", path, *board.link, input=lines(*swing, 7, "skip", "", "+"))
    assert done["saved"] == ["right_front_swing"]
    assert len(done["left"]) == 11
    board.wait_for(lambda: board.released)
    steps_us = [
        min(b[7], 2000) - min(a[7], 2000)
        for (_, a), (_, b) in itertools.pairwise(board.log)
        if a.get(7) and b.get(7)
    ]
    assert max(map(abs, steps_us)) <= 18
    assert path.read_bytes().startswith(before)
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")

    def saved():
        return tomllib.loads(path.read_text("utf-8-sig"))["calibration"]["pulse"]

    # The throw is taken as 50 degrees, which this servo covers from 1750 down to 1250.
    wanted = {"channel": 7, "centre": 1500, "per_degree": -10, "min": 1200, "max": 2000}
    assert saved() == {"right_front_swing": wanted}
    path.write_bytes(path.read_bytes().replace(b"max = 2000 }", b"max = 2000 }  # rubs"))
    lift = ("", "", "+200", "", "", "-80", "")
    assert regait.json("calibrate", path, *board.link, input=lines(*lift))["saved"] == [
        "right_front_lift"
    ]
    again = ("", "1300", "", "1700", "", "", "1290", "")
    regait("calibrate", path, *board.link, "--joint", "Right Front Swing", input=lines(*again))
    assert saved()["right_front_swing"] == wanted | {"per_degree": 8, "min": 1290, "max": 1700}
    assert saved()["right_front_lift"]["min"] == 1420
    assert b"max = 1700 }  # rubs\r\n" in path.read_bytes()


def test_calibrating_a_bus_servo_finds_its_protocol_and_its_sign(regait, hexapod, plug):
    path = hexapod.bare.with_name("bus.toml")
    path.write_text(hexapod.bare.read_text())
    board = plug(boards.Dynamixel2, ids=[4])
    joint = (4, "2000", "", "", "n", "+300", "", "-300", "")
    done = regait("calibrate", path, *board.link, input=lines(*joint, 9, "quit"))
    assert "points straight outward" in done.stderr
    assert "Did the next joint go forward?" in done.stderr
    assert "It does not answer" in done.stderr
    assert tomllib.loads(path.read_text())["calibration"] == {
        "dynamixel2": {
            "j_a0": {"id": 4, "centre": 2000, "per_degree": -11.378, "min": 1700, "max": 2414}
        }
    }
    assert board.watchdogs == set()
    assert "regait robot servobot" in regait("calibrate", "servobot", *board.link, status=2).stderr


def test_calibrating_never_jumps_a_known_servo_or_saves_a_limit_that_was_not_reached(
    regait, hexapod, plug
):
    path = hexapod.bare.with_name("known.toml")
    entry = "channel = 3\ncentre = 1000\nper_degree = 9\nmin = 750\nmax = 1250\n"
    path.write_text(f"{hexapod.bare.read_text()}[calibration.pulse.j_a0]\n{entry}")
    board = plug(boards.Ssc32)
    regait("calibrate", path, *board.link, "--joint", "j_a0", input=lines("", "-200", "again", ""))
    sent_us = [goals[3] for _, goals in board.log if goals[3]]
    assert (sent_us[0], sent_us[-1], max(sent_us)) == (1000, 800, 1000)
    same_type = (0, "", "y", "", "y", "+300", "", "-300", "")
    assert regait.json("calibrate", path, *board.link, input=lines(*same_type))["saved"] == ["j_a1"]

    bus = plug(boards.Dynamixel1, ids=[1])
    bus.stop_at = 600
    done = regait(
        "calibrate", path, *bus.link, input=lines(9, 1, "", "", "y", "+140", "", "-90", "")
    )
    assert "gets no further than 600" in done.stderr
    assert tomllib.loads(path.read_text())["calibration"]["dynamixel1"]["j_a0"]["max"] == 600


def test_python_leaves_the_robot_safe_on_ctrl_c_and_sigterm(hexapod, plug):
    script = (
        "import regait, sys\n"
        "regait.play(*sys.argv[1:3], driver='maestro', port=sys.argv[3], seconds=60, yes=True)"
    )
    cases = [(plug(WIDE_MAESTRO), each) for each in (signal.SIGINT, signal.SIGTERM)]
    runs = [
        subprocess.Popen([sys.executable, "-c", script, hexapod.gait, hexapod.robot, board.port])
        for board, _ in cases
    ]
    for (board, number), run in zip(cases, runs, strict=True):
        board.wait_for(lambda board=board: len(board.frames(18)) > 130)
        run.send_signal(number)
    for (board, number), run in zip(cases, runs, strict=True):
        assert run.wait(30) in (-number, 128 + number)
        hexapod.assert_stood_sat_and_released(board)
