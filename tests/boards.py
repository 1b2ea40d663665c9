"""Servo boards on a pseudo-terminal, from their makers' documents, with their factory settings.

No code is shared with regait.
"""

import collections
import math
import os
import pty
import random
import re
import select
import threading
import time
import tty

FRAME_S = 0.02


class Board:
    """`log` gains (time, {channel: command}) for each write of goals; None is a release."""

    def __init__(self):
        self.master, self.slave = pty.openpty()
        tty.setraw(self.slave)
        self.port = os.ttyname(self.slave)
        self.log, self.goals, self.faults = [], {}, []
        self.mute, self.plugged = False, True
        self.write_counts, self.scheduled = collections.Counter(), {}
        self.thread = threading.Thread(target=self.serve, daemon=True)
        self.thread.start()

    def serve(self):
        pending = b""
        while (data := self.receive()) or self.plugged:
            pending += data
            while pending and (used := self.take(pending)):
                pending = pending[used:]
            if not self.plugged:
                break

    def receive(self):
        ready = select.select([self.master], [], [], 0.02)[0]
        return os.read(self.master, 4096) if ready else b""

    def unplug(self):
        if self.plugged:
            time.sleep(0.05)
            self.plugged = False
            self.thread.join()
            os.close(self.master)
            if self.slave is not None:
                os.close(self.slave)

    def reply(self, data):
        if not self.mute:
            os.write(self.master, bytes(data))

    def move(self, goals):
        self.goals |= goals
        self.log.append((time.monotonic(), goals))
        self.write_counts[len(goals)] += 1
        if action := self.scheduled.pop((len(goals), self.write_counts[len(goals)]), None):
            action()

    def schedule(self, servo_count, frame_count, action):
        """Calls `action` as soon as `frame_count` frames of `servo_count` goals have arrived."""
        self.scheduled[servo_count, frame_count] = action

    def wait_for(self, condition):
        end = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < end
            time.sleep(0.01)

    @property
    def link(self):
        return "--driver", self.driver, "--port", self.port

    @property
    def released(self):
        return bool(self.goals) and all(goal is None for goal in self.goals.values())

    def frames(self, count):
        return [
            (at, goals) for at, goals in self.log if len(goals) == count and all(goals.values())
        ]


class Maestro(Board):
    """It clips each pulse to `limits_us` and reports no error; `log` has the commanded pulses."""

    driver, kind, errors = "maestro", "pulse", 0

    def __init__(self, limits_us=(992, 2000)):
        self.limits_us, self.stray_bytes = limits_us, b""
        self.channel_limits_us = {}
        super().__init__()

    def get_pulse_us(self, channel):
        low_us, high_us = self.channel_limits_us.get(channel, self.limits_us)
        goal_us = self.goals.get(channel)
        return min(max(goal_us, low_us), high_us) if goal_us else 0

    def reply(self, data):
        stray_bytes, self.stray_bytes = self.stray_bytes, b""
        super().reply(stray_bytes + data)

    def take(self, data):
        sizes = {0xAA: 3, 0xA1: 1, 0x90: 2, 0x84: 4, 0x87: 4, 0x89: 4}
        size = sizes.get(data[0]) or (3 + 2 * data[1] if len(data) > 1 else 2)
        if len(data) < size:
            return 0
        code, *body = data[:size]
        if code not in {*sizes, 0x9F} or any(byte > 127 for byte in body):
            self.faults.append(data[:size])
        if code in (0xAA, 0xA1):
            errors, self.errors = self.errors, 0
            self.reply(errors.to_bytes(2, "little"))
        elif code == 0x90:
            self.reply(round(4 * self.get_pulse_us(body[0])).to_bytes(2, "little"))
        elif code in (0x84, 0x9F):
            first, *pairs = body[code == 0x9F :]
            values = [low + 128 * high for low, high in zip(pairs[::2], pairs[1::2], strict=True)]
            self.move({first + at: value / 4 or None for at, value in enumerate(values)})
        return size


class Ssc32(Board):
    driver, kind = "ssc32", "pulse"

    def take(self, data):
        line, end, _ = data.partition(b"\r")
        if not end:
            return 0
        if line == b"Q":
            self.reply(b".")
        elif re.fullmatch(rb"(#\d+P\d+)+", line):
            self.move({int(at): int(us) or None for at, us in re.findall(rb"#(\d+)P(\d+)", line)})
        else:
            self.faults.append(line)
        return len(line) + 1


class MegaBridge(Ssc32):
    """An Arduino Mega that runs the bridge. Opening the port resets it into stk500boot.c.

    That starts the sketch after BOOT_WINDOW_S of silence. A byte enters its programming loop, which
    it leaves PROGRAMMING_TIMEOUT_S after the last byte. Both times were measured in simavr.
    """

    BOOT_WINDOW_S, PROGRAMMING_TIMEOUT_S = 0.84, 9.0

    def __init__(self):
        self.sketch_start_s, self.reset_times_s, self.bootloader_bytes = None, [], b""
        self.received = []  # (time since the reset, bytes)
        super().__init__()

    def serve(self):
        # The master side hangs up whenever no process has the slave side open.
        os.close(self.slave)
        self.slave = None
        super().serve()

    def receive(self):
        poller = select.poll()
        poller.register(self.master, select.POLLIN)
        events = dict(poller.poll(5)).get(self.master, 0)
        if events == select.POLLHUP:
            self.sketch_start_s = None
            time.sleep(0.002)
            return b""
        if self.sketch_start_s is None:
            self.sketch_start_s = time.monotonic() + self.BOOT_WINDOW_S
            self.reset_times_s.append(time.monotonic())
        data = os.read(self.master, 4096) if events else b""
        if data:
            self.received.append((time.monotonic() - self.reset_times_s[-1], data))
        if data and time.monotonic() < self.sketch_start_s:
            self.sketch_start_s = time.monotonic() + self.PROGRAMMING_TIMEOUT_S
            self.bootloader_bytes += data
            return b""
        return data


class NoiseSource(Board):
    """Not a servo board. It replies to any bytes with `reply_size` bytes from `alphabet`."""

    kind = "pulse"

    def __init__(self, driver, reply_size, alphabet=range(256)):
        self.driver, self.reply_size, self.alphabet = driver, reply_size, alphabet
        self.received, self.random = b"", random.Random(reply_size)
        super().__init__()

    def take(self, data):
        self.received += data
        self.reply(self.random.choices(self.alphabet, k=self.reply_size))
        return len(data)


class Bus(Board):
    """`factory` gives each register's first value and width, and `registers` overrides it.

    `positions` gains each servo's position after each write of its goal. A servo in `silent` does
    not reply. With `echo`, the adapter returns all that is sent to it.
    """

    def __init__(self, ids=range(1, 33), registers=None, echo=False):
        self.memory = {servo: bytearray(256) for servo in ids}
        self.errors, self.watchdogs, self.stop_at = {}, set(), 4095
        self.positions, self.silent, self.echo = collections.defaultdict(list), set(), echo
        self.written_addresses = set()
        for servo in ids:
            for address, (value, width) in (self.factory | (registers or {})).items():
                self.set_register(servo, address, value, width)
        super().__init__()

    def receive(self):
        data = super().receive()
        if self.echo and data:
            self.reply(data)
        return data

    def get_register(self, servo, address, width=None):
        data = self.memory[servo][address : address + (width or self.width)]
        return int.from_bytes(data, "little", signed=len(data) == 4)

    def set_register(self, servo, address, value, width=None):
        width = width or self.width
        self.memory[servo][address : address + width] = (value % 256**width).to_bytes(
            width, "little"
        )

    def has_torque(self, servo):
        return self.memory[servo][self.torque] != 0

    def compute_next_position(self, servo):
        return self.get_register(servo, self.goal)

    def advance_frame(self, servo):
        if self.has_torque(servo):
            position = min(self.compute_next_position(servo), self.stop_at)
            self.set_register(servo, self.position, position)

    def read(self, servo, address, width):
        if address == self.position:
            self.advance_frame(servo)
        self.answer(servo, self.memory[servo][address : address + width])

    def write(self, servo, address, data):
        self.memory[servo][address : address + len(data)] = data
        self.written_addresses.update(range(address, address + len(data)))
        if address < self.first_ram_address:
            self.faults.append(f"servo {servo} got a write to its EEPROM, at {address}")
        if address == self.torque and data == b"\1" and not self.goals.get(servo):
            self.faults.append(f"servo {servo} got torque before a goal")

    def obey(self, servo, instruction, parameters, size):
        address = int.from_bytes(parameters[:size], "little")
        width = int.from_bytes(parameters[size : 2 * size], "little")
        if instruction in (1, 2):
            if servo in self.memory and servo not in self.silent:
                self.read(servo, address, width)
            return
        if instruction != 0x83 or servo != 0xFE:
            self.faults.append(instruction)
        goals = {}
        for at in range(2 * size, len(parameters), width + 1):
            servo, data = parameters[at], parameters[at + 1 : at + 1 + width]
            self.write(servo, address, data)
            if address == self.torque and data == b"\0":
                goals[servo] = None
            elif address <= self.goal < address + width:
                goals[servo] = self.get_register(servo, self.goal)
                self.advance_frame(servo)
                self.positions[servo].append(self.get_register(servo, self.position))
        if goals:
            self.move(goals)


class Protocol1(Bus):
    """The error byte lies where a request has its instruction; bit 0 is the supply voltage."""

    def answer(self, servo, data):
        body = [servo, len(data) + 2, self.errors.get(servo, 0), *data]
        self.reply([255, 255, *body, ~sum(body) & 255])

    def take(self, data):
        if data.startswith(Dynamixel2.header):  # a ping in the other protocol
            return 10 if len(data) >= 10 else 0
        if len(data) < 4 or len(data) < data[3] + 4:
            return 0
        if data[:2] != b"\xff\xff" or data[3] < 2 or sum(data[2 : data[3] + 4]) & 255 != 255:
            self.faults.append(data)
            return len(data)
        self.obey(data[2], data[4], data[5 : data[3] + 3], 1)
        return data[3] + 4


class Dynamixel1(Protocol1):
    """An AX-12A."""

    driver, kind = "dynamixel", "dynamixel1"
    width, torque, goal, position, first_ram_address = 2, 24, 30, 36, 24
    factory = {0: (12, 2), 8: (1023, 2), 14: (1023, 2), 34: (1023, 2), 36: (520, 2)}  # noqa: RUF012

    def raise_alarm(self, servo, error_bits):
        """A shutdown zeroes Torque Limit and leaves Torque Enable as it is."""
        self.errors[servo] = error_bits
        self.set_register(servo, 34, 0)

    def has_torque(self, servo):
        return super().has_torque(servo) and self.get_register(servo, 34) != 0


class Ex106(Dynamixel1):
    """4096 steps in 251 degrees."""

    factory = Dynamixel1.factory | {0: (107, 2), 8: (4095, 2), 36: (2060, 2)}


class Feetech(Protocol1):
    """An STS3215, with the acceleration profile that Rhoban's BAM measured on firmware 3.10."""

    driver, kind = "feetech", "feetech"
    width, torque, goal, position, first_ram_address = 2, 40, 42, 56, 40
    factory = {  # noqa: RUF012
        **{0: (3, 1), 1: (10, 1), 3: (777, 2), 11: (4095, 2)},
        **{48: (1000, 2), 56: (2060, 2), 85: (50, 1), 86: (1, 1)},
    }

    def __init__(self, **options):
        self.accelerations, self.velocities = {}, collections.defaultdict(float)
        self.read_only_addresses = set()
        super().__init__(**options)

    def raise_alarm(self, servo, error_bits):
        self.errors[servo] = error_bits

    def compute_acceleration(self, servo):
        """In steps/s2; 0 is no limit."""
        requested, maximum, multiplier = (self.memory[servo][address] for address in (41, 85, 86))
        return 100 * (min(requested, maximum or 255) if requested else multiplier * maximum)

    def write(self, servo, address, data):
        if address in self.read_only_addresses:
            return
        self.accelerations.setdefault(servo, self.compute_acceleration(servo))
        super().write(servo, address, data)
        # Register 85 takes effect only when 41 is written.
        if address <= 41 < address + len(data):
            self.accelerations[servo] = self.compute_acceleration(servo)

    def compute_next_position(self, servo):
        goal, position = (self.get_register(servo, each) for each in (self.goal, self.position))
        if not (acceleration := self.accelerations.get(servo)):
            return goal
        distance, velocity = abs(goal - position), self.velocities[servo]
        braking_speed = min(math.sqrt(2 * acceleration * distance), distance / FRAME_S)
        change = math.copysign(braking_speed, goal - position) - velocity
        velocity += math.copysign(min(abs(change), acceleration * FRAME_S), change)
        self.velocities[servo] = velocity
        return round(position + velocity * FRAME_S)


class FeetechHls(Feetech):
    """An HLS3625. It has the STS layout, but 44 is the goal torque."""

    factory = Feetech.factory | {1: (43, 1), 3: (10 + 256 * 13, 2), 44: (500, 2)}

    def has_torque(self, servo):
        return super().has_torque(servo) and self.get_register(servo, 44) != 0


def crc(data):
    """The remainder of the long division by x^16 + x^15 + x^2 + 1."""
    rest = int.from_bytes(data, "big") << 16
    while rest.bit_length() > 16:
        rest ^= 0x18005 << (rest.bit_length() - 17)
    return rest.to_bytes(2, "little")


class Dynamixel2(Bus):
    """An XL430-W250."""

    driver, kind = "dynamixel", "dynamixel2"
    width, torque, goal, position, first_ram_address = 4, 64, 116, 132, 64
    factory = {0: (1060, 2), 11: (3, 1), 48: (4095, 4), 132: (2060, 4)}  # noqa: RUF012
    header, table_size = b"\xff\xff\xfd\x00", 147

    def raise_alarm(self, servo, hardware_error_bits):
        """A shutdown clears Torque Enable, and sets the alert bit of every reply."""
        self.errors[servo] = 0x80
        self.memory[servo][70], self.memory[servo][self.torque] = hardware_error_bits, 0

    def read(self, servo, address, width):
        if address + width <= self.table_size:
            super().read(servo, address, width)
        else:
            self.answer(servo, b"", error=7)  # Access Error

    def write(self, servo, address, data):
        # A limp servo counts on past one turn. Enabling its torque wraps the count.
        if address == self.torque and data == b"\1":
            self.set_register(servo, self.position, self.get_register(servo, self.position) % 4096)
            self.positions[servo].append(self.get_register(servo, self.position))
        if address == 98 and data[0]:
            self.watchdogs.add(servo)
        super().write(servo, address, data)

    def answer(self, servo, data, error=0):
        body = bytes([servo, len(data) + 4, 0, 0x55, self.errors.get(servo, 0) | error, *data])
        self.reply(self.header + body + crc(self.header + body))

    def take(self, data):
        if not self.header.startswith(data[:4]):
            return 1
        if len(data) < 7 or len(data) < (size := 7 + data[5] + 256 * data[6]):
            return 0
        if crc(data[: size - 2]) != data[size - 2 : size]:
            self.faults.append(data[:size])
        self.obey(data[4], data[7], data[8 : size - 2], 2)
        return size


class Xl320(Dynamixel2):
    """Protocol 2, with a table like an AX's that ends at 52."""

    width, torque, goal, position, first_ram_address, table_size = 2, 24, 30, 37, 24, 53
    factory = {0: (350, 2), 8: (1023, 2), 11: (2, 1), 37: (520, 2), 51: (32, 2)}  # noqa: RUF012
