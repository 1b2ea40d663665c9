"""A Petoi robot on a pseudo-terminal, as src/io.h and src/reaction.h of its firmware behave."""

import os
import select
import struct
import threading
import tty


class PetoiBoard:
    """`log` has (token, data, whether balancing was on) for each command."""

    def __init__(self, model, version):
        self.model, self.version = model, version
        self.is_esp32 = version.startswith("B")
        # At the end of booting it rests, which turns balancing off until the next command.
        self.last_token, self.balancing = "d", False
        self.log = []
        self.gait_started = threading.Event()
        self.controller, self.terminal = os.openpty()
        tty.setraw(self.terminal)
        self.port = os.ttyname(self.terminal)
        self.closing = threading.Event()
        self.thread = threading.Thread(target=self.serve_commands)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.thread.join()
        os.close(self.controller)
        os.close(self.terminal)

    def serve_commands(self):
        command = b""
        while not self.closing.is_set():
            if not select.select([self.controller], [], [], 0.02)[0]:
                continue
            command += os.read(self.controller, 1)
            terminator = b"~" if command[:1].isupper() else b"\n"
            if len(command) > 1 and command.endswith(terminator):
                lines = self.execute_command(chr(command[0]), command[1:-1])
                os.write(self.controller, "".join(f"{line}\r\n" for line in lines).encode())
                command = b""

    def execute_command(self, token, data):
        lines, reply = [], token
        if self.last_token == "d":
            self.balancing = True
            lines.append("G")
        if token == "?":
            lines += [self.model, self.version]
        elif token == "K":
            data = list(struct.unpack(f"{len(data)}b", data))
            reply = "K" if self.is_esp32 else "k"
        elif token == "G" and not self.is_esp32:
            self.balancing = not self.balancing
            reply = "G" if self.balancing else "g"
        elif token == "g" and self.is_esp32:
            self.balancing = {b"b": False, b"B": True}.get(data, self.balancing)
            reply = "G" if data == b"F" else "g"
        elif token == "d":
            self.balancing = False
            lines.append("g")
        self.last_token = token
        self.log.append((token, data, self.balancing))
        if token == "K" and data[0] > 1:
            self.gait_started.set()
        return [*lines, reply]
