import json

import numpy as np
import pytest

import robot_files
from program import Regait
from sketches import simulator_in


class Hexapod:
    """An imported robot with 18 servos, calibrated for every kind, and its four motions."""

    def __init__(self, folder):
        regait = Regait(folder)
        regait("import", robot_files.hexapod().save(folder / "source"), "--out", "robot")
        regait("gait", "robot", "--motion", "all", "--rollouts", "2000", "--out", "gait")
        self.bare, self.robot = folder / "robot/robot.toml", folder / "robot/calibrated.toml"
        self.gait, self.scene = folder / "gait/gait.json", folder / "robot/scene.xml"
        saved = json.loads(self.gait.read_text())
        self.frames, self.speed_m_s = saved["frames"], saved["origin"]["speed_m_s"]
        self.joints = self.frames["joints"]
        text = self.bare.read_text()
        for kind in ("pulse", "feetech", "dynamixel1", "dynamixel2"):
            text += f"\n[calibration.{kind}]\n"
            for name, numbers in zip(self.joints, self.calibration(kind), strict=True):
                text += (
                    "{} = {{ id = {}, centre = {}, per_degree = {}, min = {}, max = {} }}\n".format(
                        name, *numbers
                    )
                )
        self.robot.write_text(text)

    def calibration(self, kind):
        """The channels are shuffled, and every other servo is reversed."""
        middle, scale = {"pulse": (1500, 10.3), "dynamixel1": (512, 3.41)}.get(kind, (2048, 11.38))
        return [
            (
                (5 * joint) % 18 + (kind != "pulse"),
                middle + 2 * joint,
                scale * (-1) ** joint,
                round(middle - 90 * scale),
                round(middle + 90 * scale),
            )
            for joint in range(18)
        ]

    def commands(self, kind, frame):
        return {
            channel: centre + scale * angle_rad * 57.29578
            for (channel, centre, scale, _, _), angle_rad in zip(
                self.calibration(kind), frame, strict=True
            )
        }

    def make_play_arguments(self, board, *options, gait=None):
        protocol = ("--protocol", board.kind[-1]) if board.driver == "dynamixel" else ()
        return "play", gait or self.gait, "--robot", self.robot, *board.link, *protocol, *options

    def get_sent_angles_rad(self, board):
        """One row for each frame that commanded all 18 servos."""
        calibration = self.calibration(board.kind)
        return np.radians(
            [
                [(goals[channel] - centre) / scale for channel, centre, scale, _, _ in calibration]
                for _, goals in board.frames(18)
            ]
        )

    def assert_stood_sat_and_released(self, board):
        """Returns the index of the frame from which the robot stood still before it sat."""
        board.wait_for(lambda: board.released)
        sent = self.get_sent_angles_rad(board)
        standing = np.abs(sent - self.frames["stand"]).max(axis=1) < 0.004
        last = np.flatnonzero(standing)[-1]
        assert standing[last - 10 : last].all()
        assert np.abs(np.diff(sent[last:], axis=0)).max() < np.radians(1.2)
        assert np.abs(sent[-1] - sent[last]).max() > 0.2
        return np.flatnonzero(~standing[:last])[-1] + 1


@pytest.fixture
def plug():
    """Makes emulated boards, and checks at the end that none was sent an invalid command."""
    made = []

    def plug_in(kind, **options):
        made.append(kind(**options))
        return made[-1]

    yield plug_in
    for board in made:
        board.unplug()
    assert [board.faults for board in made] == [[]] * len(made)


@pytest.fixture(scope="session")
def hexapod(tmp_path_factory):
    return Hexapod(tmp_path_factory.mktemp("hexapod"))


@pytest.fixture(scope="session")
def simulate(tmp_path_factory):
    return simulator_in(tmp_path_factory.mktemp("avr"))
