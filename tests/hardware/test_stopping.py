"""From a stop request or a servo's fault to standing still, counted in frames at the board."""

import functools
import json
import re
import signal

import numpy as np
import pytest

import boards

MAX_DETECTION_FRAMES = 25  # 0.5 s
MAX_STOP_FRAMES = 75  # 1.5 s
MAX_RISING_FRAMES = 110
LONG_WALK = ("--yes", "--skip-checks", "--seconds", "12")


@pytest.fixture(scope="module")
def long_start_gait(hexapod):
    """The forward motion, with loops added to its start until that takes over 19 s."""
    saved = json.loads(hexapod.gait.read_text())
    motion = saved["frames"]["motions"][0]
    motion["start"] += motion["loop"] * (960 // len(motion["loop"]) + 1)
    path = hexapod.gait.with_name("long_start.json")
    path.write_text(json.dumps(saved))
    return path


def count_frames_to_second_loop(hexapod):
    motion = hexapod.frames["motions"][0]
    return MAX_RISING_FRAMES + len(motion["start"]) + len(motion["loop"])


def find_first_aperiodic_frame(hexapod, board, first_frame):
    """The first frame from `first_frame` on that differs from the one a loop earlier."""
    period = len(hexapod.frames["motions"][0]["loop"])
    sent = hexapod.get_sent_angles_rad(board)
    differs = (sent[first_frame:] != sent[first_frame - period : -period]).any(axis=1)
    return first_frame + np.flatnonzero(differs)[0]


def raise_alarm(board, servo):
    board.raise_alarm(servo, 4)
    return f"servo {servo} reports an error"


def remove_torque(board, servo):
    # An AX servo that has shut down and cooled shows it only in its torque limit.
    address = 34 if board.kind == "dynamixel1" else board.torque
    board.set_register(servo, address, 0, 2 if address == 34 else 1)
    return f"servo {servo} has lost its torque"


def silence_servo(board, servo):
    board.silent.add(servo)
    return f"servo {servo} stopped answering"


@pytest.mark.parametrize(
    ("board_type", "baud", "servos"),
    [
        (boards.Dynamixel1, "57600", range(1, 19, 3)),
        (boards.Feetech, "1000000", range(2, 19, 3)),
        (boards.Dynamixel2, "115200", range(3, 19, 3)),
    ],
)
def test_a_fault_on_any_of_18_servos_stops_the_robot_in_time(
    regait, hexapod, long_start_gait, plug, board_type, baud, servos
):
    cases, messages = [], {}

    def inject_fault(fault, board, servo):
        messages[servo] = fault(board, servo)

    for index, servo in enumerate(servos):
        board, frame = plug(board_type), count_frames_to_second_loop(hexapod) + 5 * index
        fault = (raise_alarm, remove_torque, silence_servo)[index % 3]
        board.schedule(18, frame, functools.partial(inject_fault, fault, board, servo))
        gait = long_start_gait if index < 3 else None
        arguments = hexapod.make_play_arguments(board, *LONG_WALK, "--baud", baud, gait=gait)
        cases.append((servo, board, frame, regait.start(*arguments)))
    for servo, board, frame, run in cases:
        console = run.communicate()[1]
        assert run.returncode == 1
        assert re.search(rf"^Stopping: .*{messages[servo]}", console, re.MULTILINE)
        assert find_first_aperiodic_frame(hexapod, board, frame) - frame <= MAX_DETECTION_FRAMES
        assert hexapod.assert_stood_sat_and_released(board) - frame <= MAX_STOP_FRAMES


def test_ctrl_c_and_sigterm_stop_the_robot_in_time_and_say_so_at_once(
    regait, hexapod, long_start_gait, plug
):
    cases = []
    for board, number, gait, frame in (
        (plug(boards.Maestro, limits_us=(500, 2500)), signal.SIGINT, long_start_gait, 120),
        (plug(boards.Dynamixel2), signal.SIGTERM, long_start_gait, 135),
        (plug(boards.Feetech), signal.SIGINT, None, count_frames_to_second_loop(hexapod)),
        (plug(boards.Ssc32), signal.SIGTERM, None, count_frames_to_second_loop(hexapod) + 9),
    ):
        run = regait.start(*hexapod.make_play_arguments(board, *LONG_WALK, gait=gait))
        board.schedule(18, frame, functools.partial(run.send_signal, number))
        cases.append((board, frame, run))
    board, frame, run = cases[0]
    assert any(line.startswith("Stopping") for line in run.stderr)
    assert len(board.frames(18)) - frame < MAX_STOP_FRAMES
    for board, frame, run in cases:
        assert "Stopped after" in run.communicate()[0]
        assert run.returncode == 0
        assert 0 < hexapod.assert_stood_sat_and_released(board) - frame <= MAX_STOP_FRAMES


def test_one_lost_reply_does_not_stop_the_robot_on_the_slowest_link(regait, hexapod, plug):
    board = plug(boards.Dynamixel1)
    for frame in (30, 70, 110):
        board.schedule(18, frame, functools.partial(setattr, board, "mute", True))
        board.schedule(18, frame + 1, functools.partial(setattr, board, "mute", False))
    options = "--yes", "--skip-checks", "--seconds", "0.1", "--baud", "57600"
    assert "Walked for" in regait(*hexapod.make_play_arguments(board, *options)).stdout
    assert board.scheduled == {}


def test_the_prompt_states_the_real_duration(regait, hexapod, long_start_gait, plug):
    motion = json.loads(long_start_gait.read_text())["frames"]["motions"][0]
    arguments = hexapod.make_play_arguments(
        plug(boards.Feetech), "--skip-checks", "--seconds", "1", gait=long_start_gait
    )
    expected_s = 0.02 * (len(motion["start"]) + len(motion["loop"]))
    assert f"go forward for {expected_s:.1f} s" in regait(*arguments, input="", status=1).stderr

    board = plug(boards.Feetech)
    options = "--skip-checks", "--seconds", "0.1", "--motion", "forward,left", "--json"
    done = regait(*hexapod.make_play_arguments(board, *options), input="y\n")
    stated = re.search(r"forward for (\S+) s then left for (\S+) s.* (\S+) s in all", done.stderr)
    forward_s, left_s, total_s = map(float, stated.groups())
    assert forward_s + left_s == pytest.approx(json.loads(done.stdout)["walked_s"], abs=0.11)
    board.wait_for(lambda: board.released)
    assert total_s == pytest.approx(0.02 * len(board.log), abs=0.07)
