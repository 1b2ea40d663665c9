"""The sketches through the reset that opening a serial port causes, with stock bootloaders."""

import itertools
import subprocess

import pytest

from program import Regait
from sketches import LED_PIN, MEGA, OLD_NANO, UNO, get_pin, write_calibrated_copy

BOARDS = {"uno": UNO, "old_nano": OLD_NANO, "mega": MEGA}
FULL_OFF = 4096


@pytest.fixture(scope="module")
def servobot(tmp_path_factory):
    """A directory with a gait, and a robot that has 12 servos on channels 0 to 11."""
    regait = Regait(tmp_path_factory.mktemp("servobot"))
    regait("gait", "servobot", "--out", "gait")
    regait("export", "gait", "--robot", "servobot", "--to", "csv", "--out", "gait.csv")
    joints = (regait.folder / "gait.csv").read_text().splitlines()[0].split(",")[1:]
    write_calibrated_copy(regait, "servobot", joints)
    return regait.folder


def export_sketch(regait, servobot, outputs):
    words = "export", servobot / "gait", "--robot", servobot / "mine.toml", "--to", outputs
    made = regait.json(*words, "--out", "walker")
    return regait.folder / made["file"], " ".join(made["notes"])


def replay_i2c(writes):
    """Yields the time and each channel's falling-edge count after every channel write."""
    counts = {}
    for time_us, address, register, *data in writes:
        if len(data) == 4:
            counts[16 * (address - 0x40) + (register - 6) // 4] = data[2] + 256 * data[3]
            yield time_us, dict(counts)


@pytest.mark.parametrize("name", BOARDS)
def test_no_servo_is_pulsed_until_a_command_follows_the_reset(regait, simulate, servobot, name):
    board = BOARDS[name]
    sketch, notes = export_sketch(regait, servobot, "arduino")
    seen = simulate(sketch, board, 5, 1.5, "<reset>", 3.5, "s\n", bootloader=True)
    seen["pin_pulses"].pop(0, None)  # the old Nano's bootloader pulls up its RX pin
    led_pulses = seen["pin_pulses"].pop(LED_PIN)
    assert any(start_us > 1.5e6 for start_us, _ in led_pulses)
    assert all(width_us > 2500 and start_us < 3.5e6 for start_us, width_us in led_pulses)
    assert set(seen["pin_pulses"]) == {get_pin(board, channel) for channel in range(12)}
    for pulses in seen["pulses"].values():
        assert all(start_us > 3.5e6 and 500 <= width_us <= 2500 for start_us, width_us in pulses)
    assert "channel 11 is pin A5" in notes


@pytest.mark.parametrize("name", ["uno", "mega"])
def test_the_bridge_has_the_walking_sketchs_pins(regait, simulate, name):
    board = BOARDS[name]
    made = regait.json("bridge", "arduino", "--out", "bridge")
    channels = range(17 if board is UNO else 32)
    line = "".join(f"#{channel}P{1000 + 20 * channel}" for channel in channels)
    seen = simulate(regait.folder / made["file"], board, 0.3, 0.1, line + "\rQ\r")
    assert seen["uart"] == "."
    assert {pin: pulses[-1][1] for pin, pulses in seen["pin_pulses"].items()} == pytest.approx(
        {get_pin(board, channel): 1000 + 20 * channel for channel in channels}, abs=2
    )
    assert "channel 11 is pin A5" in " ".join(made["notes"])


def test_the_bridge_never_puts_two_channels_on_an_unos_pin_a5(regait, simulate):
    sketch = regait.folder / regait.json("bridge", "arduino", "--out", "bridge")["file"]
    typed = 0.1, "#17P1200\rQ\r", 0.2, "#11P1800\rQ\r", 0.3, "#17P0#11P1800\rQ\r"
    seen = simulate(sketch, UNO, 0.4, *typed)
    assert seen["uart"] == ".."
    assert list(seen["pin_pulses"]) == [19]
    for start_s, end_s, expected_us in ((0, 0.3, 1200), (0.33, 0.4, 1800)):
        widths_us = [us for at_us, us in seen["pin_pulses"][19] if start_s < at_us / 1e6 < end_s]
        assert [min(widths_us), max(widths_us)] == pytest.approx([expected_us] * 2, abs=2)


def test_a_sketch_with_channels_11_and_17_does_not_compile_for_an_uno(regait, simulate, hexapod):
    words = "export", hexapod.gait, "--robot", hexapod.robot, "--to", "arduino", "--out", "walker"
    made = regait.json(*words, "--motion", "forward")
    assert "needs a Mega" in " ".join(made["notes"])
    with pytest.raises(AssertionError, match="Channel 11 shares pin A5 with another channel"):
        simulate(regait.folder / made["file"], UNO, 0.1)


def test_the_pin_sketch_tells_a_nano_every_which_export_to_use(regait, tmp_path):
    sketch = regait.folder / regait.json("bridge", "arduino", "--out", "bridge")["file"]
    (tmp_path / "Arduino.h").touch()
    # The compiler defines __AVR_XMEGA__ for this processor, as for the Nano Every's ATmega4809.
    words = "avr-g++", "-mmcu=atxmega64a1", "-xc++", "-E", f"-I{tmp_path}", sketch
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert "On a Nano Every or others, use arduino-pca9685" in done.stderr


@pytest.mark.parametrize(
    ("name", "letter", "reset"),
    [("uno", "s", "<reset during ack>"), ("uno", "f", "<reset>"), ("mega", "f", "<reset>")],
)
def test_a_robot_on_a_pca9685_stays_up_through_a_reset(
    regait, simulate, servobot, name, letter, reset
):
    sketch, _ = export_sketch(regait, servobot, "arduino-pca9685")
    seen = simulate(sketch, BOARDS[name], 8, 1, letter + "\n", 4.5, reset, bootloader=True)
    assert seen["uart"].count("regait:") == 2
    assert all(len(write) == 7 for write in seen["i2c"] if write[0] > 4.5e6)  # none to MODE1
    history = list(replay_i2c(seen["i2c"]))
    before = [counts for time_us, counts in history if time_us < 4.5e6][-1]
    after = [counts for time_us, counts in history if time_us > 4.5e6]
    # Standing is 1500 us, or 307 ticks, and the robot gets there at 45 degrees a second.
    assert (set(before.values()) == {307}) == (letter == "s")
    assert set(after[-1].values()) == {307}
    for first, second in itertools.pairwise([before, *after]):
        assert all(abs(second[channel] - first[channel]) <= 2 for channel in range(12))


def test_a_reset_does_not_raise_a_released_robot_on_a_pca9685(regait, simulate, servobot):
    sketch, _ = export_sketch(regait, servobot, "arduino-pca9685")
    seen = simulate(sketch, UNO, 3.5, 0.1, "s\n", 0.6, "!", 1, "<reset>", bootloader=True)
    history = list(replay_i2c(seen["i2c"]))
    assert any(counts[0] != FULL_OFF for _, counts in history)
    after = [counts for time_us, counts in history if time_us > 1e6]
    assert {count for counts in after for count in counts.values()} == {FULL_OFF}


def test_the_pca9685_bridge_keeps_its_pulses_through_a_reset(regait, simulate):
    sketch = regait.folder / regait.json("bridge", "arduino-pca9685", "--out", "bridge")["file"]
    typed = 0.1, "#0P1220#20P1464\r", 0.3, "<reset>", 2.2, "#1P1952\rQ\r"
    seen = simulate(sketch, UNO, 2.4, *typed, bootloader=True)
    assert seen["uart"] == "."
    assert all(len(write) == 7 for write in seen["i2c"] if write[0] > 0.3e6)  # none to MODE1
    _, counts = list(replay_i2c(seen["i2c"]))[-1]
    pulsing = {channel: count for channel, count in counts.items() if count != FULL_OFF}
    assert pulsing == {0: 250, 1: 400, 20: 300}  # a tick is 4.88 us
