"""Inputs of any size for scale.py. Each writes a file in the working folder, and names it."""

import json
import math
import re
import struct
import tempfile
from pathlib import Path

import robot_files
from program import Regait

regait = Regait(Path())


def written(text, suffix):
    with tempfile.NamedTemporaryFile("w", suffix=suffix, dir=".", delete=False) as file:
        file.write(text)
    return file.name


def made(*words):
    """The folder that a command has filled."""
    folder = tempfile.mkdtemp(dir=".")
    regait(*map(str, words), "--out", folder)
    return folder


def slow_robot(times):
    """Its servos are slower, so its cycle is longer."""
    text = regait("robot", "servobot").stdout
    slowed = re.sub(r"(rate_mm_s = )(\d+)", lambda at: f"{at[1]}{int(at[2]) / times}", text)
    return written(slowed, ".toml")


def legged(rows):
    places_m = [0.11 - 0.22 * row / (rows - 1) for row in range(rows)]
    return made("import", written(robot_files.hexapod(rows=places_m).text(), ".urdf"))


def longer(gait, times):
    """The same walk, with its loop written out several times."""
    saved = json.loads(Path(gait, "gait.json").read_text())
    for part in saved["frames"]["motions"] if "frames" in saved else [saved]:
        part["loop"] *= times
    return written(json.dumps(saved), ".json")


def rounded_box(size, triangles):
    """Every point is on its hull, which is the worst case."""

    def point(index):
        z = 1 - 2 * (index % triangles + 0.5) / triangles
        ring = math.sqrt(1 - z * z)
        ray = (ring * math.cos(2.4 * index), ring * math.sin(2.4 * index), z)
        norm = sum(part**8 for part in ray) ** 0.125
        return [side / 2 * part / norm for side, part in zip(size, ray, strict=True)]

    points = [point(index) for index in range(triangles)]
    faces = (points[at] + points[at - 1] + points[at - 2] for at in range(triangles))
    return struct.pack("<80xI", triangles) + b"".join(
        struct.pack("<12x9f2x", *each) for each in faces
    )


def meshed(triangles):
    urdf = robot_files.hexapod(mesh="../my meshes/")
    for name, box in urdf.meshes.items():
        size = [2 * abs(half) for half in struct.unpack_from("<3f", box, 96)]
        urdf.meshes[name] = rounded_box(size, triangles)
    return str(urdf.save(Path(tempfile.mkdtemp(dir="."))))


def profile(points, length_m, height_m):
    """Level for a metre, then gentle waves."""
    along_m = (length_m * at / points for at in range(points))
    rows = (f"{1 + x_m:.6f},{height_m * math.sin(6 * x_m) ** 2:.7f}\n" for x_m in along_m)
    return written("x_m,height_m\n0,0\n" + "".join(rows), ".csv")
