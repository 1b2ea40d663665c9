"""Plays a gait from regait on a Petoi robot, over its serial port. Ctrl-C stops it.

It checks the robot's model and board, turns IMU balancing off, and uploads the gait with the K
command, which the firmware never mirrors. It needs Linux or macOS, and no other package.
"""

import argparse
import math
import os
import re
import select
import signal
import sys
import termios
import time
import tty

SKILL = {}

BOOT_TIMEOUT_S = 20
BOOT_SILENCE_S = 3
REPLY_TIMEOUT_S = 10
# The firmware's receive buffer is small, so Petoi's own tools send this much each millisecond.
CHUNK_BYTES = 20
STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT}


class Robot:
    def __init__(self, port, baud):
        self.descriptor = os.open(port, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        tty.setraw(self.descriptor)
        attributes = termios.tcgetattr(self.descriptor)
        attributes[2] |= termios.CLOCAL | termios.CREAD
        attributes[4] = attributes[5] = getattr(termios, f"B{baud}")
        termios.tcsetattr(self.descriptor, termios.TCSANOW, attributes)
        os.set_blocking(self.descriptor, True)

    def read_line(self, timeout_s):
        """Returns None if no line is complete within `timeout_s`."""
        deadline_s = time.monotonic() + timeout_s
        line = b""
        while not line.endswith(b"\n"):
            remaining_s = deadline_s - time.monotonic()
            if remaining_s <= 0 or not select.select([self.descriptor], [], [], remaining_s)[0]:
                return None
            byte = os.read(self.descriptor, 1)
            if not byte:
                raise OSError("the port was closed")
            line += byte
        return line.decode(errors="replace").strip()

    def wait_until_ready(self):
        """Opening the port resets most boards. One that stays silent is already running."""
        if self.read_line(BOOT_SILENCE_S) in (None, "Ready!"):
            return
        deadline_s = time.monotonic() + BOOT_TIMEOUT_S
        while self.read_line(deadline_s - time.monotonic()) not in (None, "Ready!"):
            pass

    def send_command(self, command, acknowledgements):
        """Returns the lines of the reply, up to the first that is one of `acknowledgements`."""
        while select.select([self.descriptor], [], [], 0.05)[0] and self.read_line(0.05):
            pass
        for start in range(0, len(command), CHUNK_BYTES):
            os.write(self.descriptor, command[start : start + CHUNK_BYTES])
            termios.tcdrain(self.descriptor)
            time.sleep(0.001)
        deadline_s = time.monotonic() + REPLY_TIMEOUT_S
        lines = []
        while not lines or lines[-1] not in acknowledgements:
            line = self.read_line(deadline_s - time.monotonic())
            if line is None:
                raise OSError(
                    f"no reply to the command {chr(command[0])!r} in {REPLY_TIMEOUT_S} s; check "
                    "--baud and the cable, and switch the robot off if it is moving"
                )
            lines.append(line)
        return lines

    def upload_skill(self, numbers):
        self.send_command(b"K" + bytes(number % 256 for number in numbers) + b"~", ("k", "K"))


def identify_board(robot):
    """Exits unless the robot is the model and the board that the gait was exported for."""
    reply = "\n".join(robot.send_command(b"?\n", ("?",)))
    model = re.search(r"Bittle|Nybble", reply)
    if model and model[0] != SKILL["model"]:
        sys.exit(
            f"This is a {model[0]}, but the gait has a {SKILL['model']}'s zeros; write "
            "[calibration.opencat] in the robot file, and export again."
        )
    version = re.search(r"^([NB])\d*_\d", reply, re.MULTILINE)
    if not version:
        sys.exit(f"No OpenCat version is in the reply {reply!r}; update the robot's firmware.")
    board = "NyBoard" if version[1] == "N" else "ESP32"
    if SKILL["board"] not in (None, board):
        sys.exit(
            f"The robot's board is {board}, but the gait is timed for {SKILL['board']}; export "
            f"again {'with --max-frames 127' if board == 'ESP32' else 'without --max-frames'}."
        )
    return board


def disable_balancing(robot, board):
    """Balancing adds to every angle, and the gait was made and checked without it."""
    if board == "ESP32":
        robot.send_command(b"gF\n", ("G", "g"))  # restores the default frame time
        robot.send_command(b"gb\n", ("G", "g"))
        return
    # A NyBoard has only a toggle, and replies with the new state.
    if not any(robot.send_command(b"G~", ("G", "g"))[-1] == "g" for _ in range(2)):
        raise OSError("balancing could not be turned off; update the robot's firmware")


def play_gait(robot, board, duration_s):
    # A stop signal is deferred during a command: half an upload would be played as a skill.
    stop_requests = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, _frame: stop_requests.append(received))
    robot.upload_skill(SKILL["stand"])
    try:
        disable_balancing(robot, board)
        if not stop_requests:
            robot.upload_skill(SKILL["gait"])
        deadline_s = time.monotonic() + duration_s
        while not stop_requests and time.monotonic() < deadline_s:
            robot.read_line(0.02)
    finally:
        robot.upload_skill(SKILL["stand"])
    if SKILL["has_damaged_leg"]:
        print("The robot is left standing, since resting would move its damaged leg.")
    else:
        # An ESP32 skips the resting pose of d if that was its last named skill.
        robot.send_command(b"krest\n", ("k",))
        robot.send_command(b"d\n", ("d",))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", help="such as /dev/ttyUSB0")
    parser.add_argument("--seconds", type=float, default=5, help="how long to walk (default 5)")
    parser.add_argument("--baud", type=int, choices=(57600, 115200), default=115200)
    options = parser.parse_args()
    if not 0 < options.seconds < math.inf:
        parser.error(f"--seconds is {options.seconds}; expected a positive number")
    try:
        robot = Robot(options.port, options.baud)
        robot.wait_until_ready()
        play_gait(robot, identify_board(robot), options.seconds)
    except (OSError, termios.error) as error:
        sys.exit(f"{options.port}: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped before the robot moved.")


if __name__ == "__main__":
    main()
