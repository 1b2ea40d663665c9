"""`play` and `calibrate` against boards and servos as their makers sell and document them."""

import tomllib

import numpy as np
import pytest

import boards
from sketches import MEGA

SHORT_WALK = ("--yes", "--skip-checks", "--seconds", "0.1")


@pytest.fixture
def get_refusal(regait, hexapod):
    """Plays on a board that must be refused before anything moves, and returns the message."""

    def play_and_fail(board):
        message = regait(*hexapod.make_play_arguments(board, *SHORT_WALK), status=1).stderr
        assert board.log == []
        return message

    return play_and_fail


def compute_tracking_error(board):
    """The largest difference between a goal and the position after it, in steps."""
    return max(
        np.abs(np.array([goals[servo] for _, goals in board.log if goals.get(servo)]) - positions)
        .max()
        .item()
        for servo, positions in board.positions.items()
    )


def test_the_sts3215_emulator_accelerates_at_the_measured_factory_limit(plug):
    board = plug(boards.Feetech)
    board.write(1, 41, bytes([0, 0xFF, 0x0F]))
    board.memory[1][40] = 1
    for _ in range(25):
        board.advance_frame(1)
    expected_rad = 7.7 * 0.5**2 / 2
    assert (board.get_register(1, 56) - 2060) * 2 * np.pi / 4096 == pytest.approx(
        expected_rad, rel=0.05
    )


def test_an_sts3215_follows_the_gait_with_factory_or_lerobot_settings(regait, hexapod, plug):
    lerobot = {41: (254, 1), 85: (254, 1)}
    plugged = [plug(boards.Feetech), plug(boards.Feetech, registers=lerobot, echo=True)]
    runs = [regait.start(*hexapod.make_play_arguments(board, *SHORT_WALK)) for board in plugged]
    for board, run in zip(plugged, runs, strict=True):
        assert "Walked for" in run.communicate()[0]
        board.wait_for(lambda board=board: board.released)
        assert compute_tracking_error(board) == 0
        assert 44 not in board.written_addresses


def test_an_sts3215_that_keeps_its_acceleration_limit_is_refused(get_refusal, plug):
    board = plug(boards.Feetech)
    board.read_only_addresses.add(85)
    assert "keeps its maximum acceleration (register 85) at 50" in get_refusal(board)


@pytest.mark.parametrize(
    ("board_type", "registers", "model"),
    [
        (boards.FeetechHls, {}, 3338),
        (boards.Feetech, {3: (0x0163, 2)}, 0x0163),
        (boards.Xl320, {}, 350),
        (boards.Dynamixel2, {0: (2010, 2)}, 2010),
        (boards.Dynamixel1, {0: (1060, 2)}, 1060),
    ],
    ids=["hls", "unknown_feetech", "xl320", "p_series", "x_series_in_protocol_1"],
)
def test_a_model_with_another_control_table_is_refused_by_its_number(
    get_refusal, plug, board_type, registers, model
):
    board = plug(board_type, registers=registers)
    message = get_refusal(board)
    assert f"servo 1 has model number {model}" in message
    assert "cool" not in message
    assert board.written_addresses == set()


@pytest.mark.parametrize(
    ("board_type", "raw_position", "position"),
    [(boards.Dynamixel2, 4110, 4110), (boards.Dynamixel2, -14, -14), (boards.Feetech, 0x8014, -20)],
)
def test_a_position_outside_one_turn_is_refused(
    regait, hexapod, plug, board_type, raw_position, position
):
    # Servo 1 has limits near both ends of its turn, so the position is within the allowed sag.
    robot = hexapod.robot.with_name("near_wrap.toml")
    robot.write_text(
        hexapod.robot.read_text().replace("min = 1024, max = 3072", "min = 40, max = 4000", 19)
    )
    board = plug(board_type)
    board.set_register(1, board.position, raw_position)
    arguments = "play", hexapod.gait, "--robot", robot, *board.link, *SHORT_WALK
    assert f"servo 1 is at {position}, outside" in regait(*arguments, status=1).stderr
    assert board.log == []


@pytest.mark.parametrize("echo", [False, True])
@pytest.mark.parametrize("board_type", [boards.Feetech, boards.Dynamixel1])
def test_a_supply_voltage_error_is_reported_as_such(get_refusal, plug, board_type, echo):
    board = plug(board_type, echo=echo)
    board.errors = dict.fromkeys(board.memory, 1)
    assert "servo 1 reports an error (voltage)" in get_refusal(board)


def test_an_echo_alone_is_not_taken_for_a_servo(get_refusal, plug):
    assert "no feetech servo with id 1" in get_refusal(plug(boards.Feetech, ids=[], echo=True))


def test_an_ax_torque_limit_that_an_earlier_alarm_zeroed_is_restored(regait, hexapod, plug):
    board = plug(boards.Dynamixel1)
    board.raise_alarm(5, 0)
    board.set_register(5, 14, 700)
    board.set_register(6, 34, 600)
    regait(*hexapod.make_play_arguments(board, *SHORT_WALK))
    board.wait_for(lambda: board.released)
    assert [board.get_register(servo, 34) for servo in (4, 5, 6)] == [1023, 700, 600]
    assert compute_tracking_error(board) == 0


def test_an_ax_servo_whose_max_torque_is_zero_is_refused(get_refusal, plug):
    board = plug(boards.Dynamixel1, registers={14: (0, 2), 34: (0, 2)})
    assert "servo 1 has a torque limit of 0" in get_refusal(board)


def test_an_ex106_is_calibrated_with_its_own_scale(regait, hexapod, plug):
    path = hexapod.bare.with_name("ex106.toml")
    path.write_text(hexapod.bare.read_text())
    board = plug(boards.Ex106)
    regait("calibrate", path, *board.link, input="1\n\n\ny\n\n-100\n\n")
    saved = tomllib.loads(path.read_text())["calibration"]["dynamixel1"]["j_a0"]
    assert saved["per_degree"] == pytest.approx(16.3, abs=0.05)


def test_a_link_too_slow_for_walking_is_reported_before_calibrating(regait, hexapod, plug):
    board = plug(boards.Dynamixel2)
    for baud, is_too_slow in (("57600", True), ("115200", False)):
        done = regait("calibrate", hexapod.bare, *board.link, "--baud", baud, input="1\n")
        before_jogging = done.stderr.partition("Jog until")[0]
        assert ("will refuse 18 servos" in before_jogging) == is_too_slow


def test_the_watchdog_is_described_as_holding(regait, hexapod, plug):
    arguments = hexapod.make_play_arguments(plug(boards.Dynamixel2), "--skip-checks")
    assert "holds there with its torque on" in regait(*arguments, input="n\n", status=1).stderr


@pytest.mark.parametrize(
    ("driver", "reply_size", "alphabet"),
    [
        ("maestro", 2, range(256)),
        ("maestro", 7, range(256)),
        ("maestro", 2, [0]),
        ("ssc32", 1, b".abcdefg"),
    ],
)
def test_noise_is_not_taken_for_a_board(get_refusal, plug, driver, reply_size, alphabet):
    device = plug(boards.NoiseSource, driver=driver, reply_size=reply_size, alphabet=alphabet)
    assert f"no {driver} answers" in get_refusal(device)
    assert set(device.received) <= {0xAA, 0x0C, 0x21, 0xA1, *b"Q\r"}


def test_stray_bytes_from_a_maestro_neither_end_a_walk_nor_hide_an_error(regait, hexapod, plug):
    healthy, failing = (plug(boards.Maestro, limits_us=(500, 2500)) for _ in range(2))

    def send_stray_byte(board, byte, errors=0):
        board.stray_bytes, board.errors = bytes([byte]), errors

    for frame, byte in ((10, 0x15), (40, 0), (70, 0xFF), (100, 1)):
        healthy.schedule(18, frame, lambda byte=byte: send_stray_byte(healthy, byte))
    failing.schedule(18, 40, lambda: send_stray_byte(failing, 0x15, errors=2))
    runs = [
        regait.start(*hexapod.make_play_arguments(board, *SHORT_WALK))
        for board in (healthy, failing)
    ]
    assert "Walked for" in runs[0].communicate()[0]
    assert healthy.scheduled == {}
    assert "reports an error (overrun)" in runs[1].communicate()[1]


def test_a_maestro_that_clips_stops_the_robot(regait, hexapod, plug):
    # Shifted so that the gait crosses the factory limit, and the standing pose does not.
    loop = [hexapod.commands("pulse", frame) for frame in hexapod.frames["motions"][0]["loop"]]
    peak_us, stand_us = (
        max(each[0] for each in loop),
        hexapod.commands("pulse", hexapod.frames["stand"])[0],
    )
    shift_us = round(2000 - (peak_us + stand_us) / 2)
    robot = hexapod.robot.with_name("shifted.toml")
    robot.write_text(
        hexapod.robot.read_text().replace("centre = 1500,", f"centre = {1500 + shift_us},", 1)
    )
    factory, narrowed = (plug(boards.Maestro, limits_us=(500, 2500)) for _ in range(2))
    factory.channel_limits_us[0] = (992, 2000)
    narrowed.channel_limits_us[0] = (500, round(peak_us + shift_us) - 3)
    options = "--robot", robot, "--yes", "--skip-checks", "--seconds", "20"
    runs = [
        regait.start("play", hexapod.gait, *options, *each.link) for each in (factory, narrowed)
    ]
    for board, run in zip((factory, narrowed), runs, strict=True):
        limit_us = board.channel_limits_us[0][1]
        assert f"clips channel 0 at {limit_us} us" in run.communicate()[1]
        assert run.returncode == 1
        board.wait_for(lambda board=board: board.released)
        pulses_us = np.array([goals[0] for _, goals in board.frames(18)])
        clipped = np.flatnonzero(pulses_us > limit_us)
        assert clipped[-1] - clipped[0] < 75 + len(loop)


def test_a_mega_is_left_alone_until_its_bootloader_has_started_the_bridge(
    regait, hexapod, plug, simulate
):
    board = plug(boards.MegaBridge)
    for _ in range(2):  # as for each trial of `recover`
        done = regait(*hexapod.make_play_arguments(board, "--skip-checks"), input="n\n", status=1)
        assert "Go?" in done.stderr
    assert (len(board.reset_times_s), board.bootloader_bytes) == (2, b"")

    # The same bytes at the same time, to the stock bootloader and the sketch in simavr.
    time_s, request = board.received[0]
    sketch = regait.folder / regait.json("bridge", "arduino", "--out", "bridge")["file"]
    for typed, reply in (((), "."), ((0.2, "Q\r"), "")):
        seen = simulate(
            sketch, MEGA, time_s + 0.1, *typed, time_s, request.decode(), bootloader=True
        )
        assert seen["uart"] == reply
