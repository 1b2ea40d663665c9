"""Builds Arduino sketches, runs them in simavr, and reads their pulses."""

import collections
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent / "hardware"
BOOTLOADERS = Path("/usr/share/arduino/hardware/arduino/avr/bootloaders")
# Each board's name, processor, port bits in the order of its pins, and stock bootloader.
UNO = (
    "uno",
    "atmega328p",
    "D0 D1 D2 D3 D4 D5 D6 D7 B0 B1 B2 B3 B4 B5 C0 C1 C2 C3 C4 C5",
    BOOTLOADERS / "optiboot/optiboot_atmega328.hex",
)
OLD_NANO = (
    "nano:cpu=atmega328old",
    *UNO[1:3],
    BOOTLOADERS / "atmega/ATmegaBOOT_168_atmega328.hex",
)
MEGA = (
    "mega:cpu=atmega2560",
    "atmega2560",
    "E0 E1 E4 E5 G5 E3 H3 H4 H5 H6 B4 B5 B6 B7 J1 J0 H1 H0 D3 D2 D1 D0 A0 A1 A2 A3 A4 A5 A6 A7 "
    "C7 C6 C5 C4 C3 C2 C1 C0 D7 G2 G1 G0 L7 L6 L5 L4 L3 L2 L1 L0 B3 B2 B1 B0 F0 F1 F2 F3 F4 F5",
    BOOTLOADERS / "stk500v2/stk500boot_v2_mega2560.hex",
)
LED_PIN = 13


def get_pin(board, channel):
    """As the manual has it. A5 is the last pin in each board's list."""
    return len(board[2].split()) - 1 if channel == 11 else channel + 2


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def simulator_in(folder):
    """Builds a sketch as the Arduino IDE does, and returns what it does in simavr."""
    runner = folder / "run_sketch"
    run("cc", "-O2", HERE / "run_sketch.c", "-o", runner, "-lsimavr", "-lelf")

    def build_and_run(sketch, board, seconds, *typed, bootloader=False):
        build = sketch.parent / "build"
        build.mkdir(exist_ok=True)
        built = run(
            *("arduino-builder", "-compile", f"-fqbn=arduino:avr:{board[0]}", "-warnings=all"),
            *("-hardware=/usr/share/arduino/hardware", "-hardware=/usr/share/arduino-builder"),
            *("-tools=/usr/bin", f"-build-path={build}", f"-build-cache={folder}"),
            # Debian 12's core does not compile without this.
            "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",
            sketch,
        )
        assert not re.search(rf"{sketch.name}:\d+:\d+: warning", built.stderr), built.stderr
        flash, memory = map(int, re.findall(r"uses? (\d+) bytes", built.stdout))
        seen = {"flash": flash, "memory": memory, "i2c": [], "uart": ""}
        pin_pulses = seen["pin_pulses"] = collections.defaultdict(list)
        pins = board[2].split()
        elf = build / f"{sketch.name}.elf"
        arguments = board[1], elf, board[3] if bootloader else "-", seconds, *typed
        for line in run(runner, *map(str, arguments)).stdout.splitlines():
            match line.split():
                case ["pulse", port, bit, start_us, width_us]:
                    pin_pulses[pins.index(port + bit)].append((float(start_us), float(width_us)))
                case ["i2c", *numbers]:
                    seen["i2c"].append([int(number) for number in numbers])
                case ["uart", byte]:
                    seen["uart"] += chr(int(byte))
        # Where two channels have one pin, its pulses are taken to be the lower channel's.
        channels = {get_pin(board, channel): channel for channel in reversed(range(48))}
        seen["pulses"] = {channels[pin]: pin_pulses[pin] for pin in pin_pulses if pin in channels}
        return seen

    return build_and_run


def build_on_host(sketch, *flags):
    """Compiles a PCA9685 sketch for this machine. Returns a function that runs it, and gives the
    falling-edge counts of the 32 channels in each 20 ms frame."""
    program, host = sketch.with_suffix(""), HERE / "host_arduino"
    options = "-std=c++23", "-Wall", "-Wextra", "-Werror", "-Wno-unused-function", *flags
    run("c++", *options, f"-I{host}", f'-DSKETCH="{sketch}"', host / "main.cpp", "-o", program)

    def run_on_host(seconds, *typed):
        lines = run(program, *map(str, (seconds, *typed))).stdout.splitlines()
        return [[int(count) for count in line.split()] for line in lines]

    return run_on_host


def write_calibrated_copy(regait, name, joints):
    """Saves a built-in robot as mine.toml, with `joints` on channels from 0, at 10 us a degree."""
    text = regait("robot", name).stdout + "\n[calibration.pulse]\n"
    for channel, joint in enumerate(joints):
        text += (
            f"{joint} = {{ channel = {channel}, centre = 1500, per_degree = 10, min = 600, "
            "max = 2400 }\n"
        )
    (regait.folder / "mine.toml").write_text(text)
    return "mine.toml"


def frames_of(pulses):
    """Each period's widths, from when every servo is enabled."""
    count = min(len(each) for each in pulses.values())
    return [{at: each[frame - count][1] for at, each in pulses.items()} for frame in range(count)]


def error_of_best_match(seen, wanted):
    return min(
        max(
            abs(seen[first + at][key] - frame[key])
            for at, frame in enumerate(wanted)
            for key in frame
        )
        for first in range(len(seen) - len(wanted))
    )
