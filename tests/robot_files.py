"""Writes small robot descriptions, sound or with the defects that real files have."""

import itertools
import math
import struct

SOUND_LIMIT = 'lower="-1.5" upper="1.5" effort="1.2" velocity="6"'
BOX_FACES = [(0, 1, 3), (0, 3, 2), (4, 6, 7), (4, 7, 5), (0, 4, 5), (0, 5, 1)]
BOX_FACES += [(2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4), (1, 5, 7), (1, 7, 3)]


def words(numbers):
    return " ".join(f"{number:.6g}" for number in numbers)


def box_stl(size):
    corners = list(itertools.product(*((-side / 2, side / 2) for side in size)))
    faces = (itertools.chain([0, 0, 0], *(corners[at] for at in face)) for face in BOX_FACES)
    return struct.pack("<80xI", 12) + b"".join(struct.pack("<12f2x", *face) for face in faces)


class Urdf:
    """`inertia` replaces each link's moments, and `mesh` makes every box a mesh at that path."""

    def __init__(self, limit=SOUND_LIMIT, inertia=None, mesh=None, mesh_unit=1):
        self.limit, self.inertia, self.mesh, self.mesh_unit = limit, inertia, mesh, mesh_unit
        self.parts, self.meshes = [], {}

    def link(self, name, kg, size, centre=(0, 0, 0)):
        shape = f'<box size="{words(size)}"/>'
        if self.mesh:
            self.meshes[f"{name}.stl"] = box_stl([side * self.mesh_unit for side in size])
            shape = f'<mesh filename="{self.mesh}{name}.STL"/>'
        total = sum(side**2 for side in size)
        x, y, z = self.inertia or [kg * (total - side**2) / 12 for side in size]
        origin = f'<origin xyz="{words(centre)}"/>'
        self.parts.append(
            f'<link name="{name}"><inertial>{origin}<mass value="{kg}"/>'
            f'<inertia ixx="{x}" iyy="{y}" izz="{z}" ixy="0" ixz="0" iyz="0"/></inertial>\n'
            f'<visual><geometry><mesh filename="absent/{name}.glb"/></geometry></visual>'
            f"<collision>{origin}<geometry>{shape}</geometry></collision></link>"
        )

    def joint(self, parent, child, xyz, axis=None, rpy=(0, 0, 0), limit=None):
        hinge = f'<axis xyz="{words(axis)}"/><limit {limit or self.limit}/>' if axis else ""
        self.parts.append(
            f'<joint name="j_{child}" type="{"revolute" if axis else "fixed"}">'
            f'<parent link="{parent}"/><child link="{child}"/>'
            f'<origin xyz="{words(xyz)}" rpy="{words(rpy)}"/>{hinge}</joint>'
        )

    def base(self, rpy):
        """A root without mass, away from the trunk and turned by `rpy`."""
        self.parts.append('<link name="base"/>')
        self.joint("base", "body", (0.1, 0.2, 0.3), rpy=rpy)

    def text(self):
        return '<robot name="made">\n' + "\n".join(self.parts) + "\n</robot>\n"

    def save(self, folder):
        (folder / "urdf").mkdir(parents=True)
        (folder / "my meshes").mkdir()
        for name, content in self.meshes.items():
            (folder / "my meshes" / name).write_bytes(content)
        (folder / "urdf/robot.urdf").write_text(self.text())
        return folder / "urdf/robot.urdf"


def hexapod(rpy=(0, 0, 0), rows=(0.11, 0, -0.11), **defects):
    """Sprawled. Leg a is at the front right. It weighs 0.6 kg and 0.1 kg a leg."""
    urdf = Urdf(**defects)
    urdf.base(rpy)
    urdf.link("body", 0.6, (0.24, 0.08, 0.03))
    for leg, (x, side) in zip("abcdefgh", itertools.product(rows, (-1, 1)), strict=False):
        urdf.link(f"{leg}0", 0.03, (0.03, 0.02, 0.02), (0.02, 0, 0))
        urdf.joint("body", f"{leg}0", (x, side * 0.05, 0), (0, 0, 1), (0, 0, side * math.pi / 2))
        urdf.link(f"{leg}_bracket", 0.01, (0.01, 0.02, 0.02))
        urdf.joint(f"{leg}0", f"{leg}_bracket", (0.03, 0, 0))
        urdf.link(f"{leg}1", 0.03, (0.06, 0.015, 0.015), (0.03, 0, 0))
        urdf.joint(f"{leg}_bracket", f"{leg}1", (0.01, 0, 0), (0, side, 0))
        urdf.link(f"{leg}2", 0.03, (0.01, 0.01, 0.1), (0, 0, -0.05))
        urdf.joint(f"{leg}1", f"{leg}2", (0.06, 0, 0), (0, 1, 0))
    return urdf


def dog(rpy=(0, 0, 0), **defects):
    """Its knees cannot reach 0, its thighs have covers, and it has a head and a tail."""
    urdf = Urdf(**defects)
    urdf.base(rpy)
    urdf.link("body", 0.5, (0.2, 0.07, 0.03))
    for (end, x), (side, y) in itertools.product(
        (("front", 0.09), ("hind", -0.09)), (("left", 0.06), ("right", -0.06))
    ):
        leg = f"{end}_{side}"
        urdf.link(f"{leg}_thigh", 0.03, (0.012, 0.012, 0.06), (0, 0, -0.03))
        urdf.joint("body", f"{leg}_thigh", (x, y, 0), (0, 1, 0))
        urdf.parts.append(f'<link name="{leg}_cover"/>')
        urdf.joint(f"{leg}_thigh", f"{leg}_cover", (0, 0, -0.2))
        urdf.link(f"{leg}_shin", 0.02, (0.008, 0.008, 0.06), (0, 0, -0.03))
        knee = 'lower="-2.6" upper="-0.5" effort="1000" velocity="0.5"'
        urdf.joint(f"{leg}_thigh", f"{leg}_shin", (0, 0, -0.06), (0, 1, 0), limit=knee)
    for parent, name, x in (
        ("body", "neck", 0.11),
        ("neck", "head", 0.02),
        ("body", "tail", -0.12),
    ):
        urdf.link(name, 0.01, (0.02, 0.02, 0.02))
        urdf.joint(parent, name, (x, 0, 0.02), (0, 0, 1))
    return urdf


def crab_mjcf():
    """Torque motors, degrees, its own floor, and ankles whose ranges leave out 0."""
    legs, motors = "", ""
    for leg, (x, y) in enumerate(itertools.product((0.06, -0.06), repeat=2)):
        legs += f"""<body pos="{x} {y} 0"><joint name="hip{leg}" axis="0 0 1" range="-35 35"/>
          <geom type="capsule" size="0.01" fromto="0 0 0 {x / 2} {y / 2} 0"/>
          <body><joint name="ankle{leg}" pos="{x / 2} {y / 2} 0" axis="{-y} {x} 0" range="25 80"/>
          <geom type="capsule" size="0.01" fromto="{x / 2} {y / 2} 0 {1.7 * x} {1.7 * y} 0"/>
          </body></body>"""
        motors += "".join(
            f'<motor joint="{joint}{leg}" gear="150" ctrlrange="-1 1"/>'
            for joint in ("hip", "ankle")
        )
    return f"""<mujoco><option integrator="RK4"/><worldbody><geom type="plane" size="1 1 1"/>
      <body pos="0 0 1"><freejoint/><geom type="box" size="0.05 0.05 0.015"/>{legs}</body>
      </worldbody><actuator>{motors}</actuator></mujoco>"""


def add_calibration(robot_file, joints):
    """Pulse servos on channels from 0, at 6 us a degree."""
    with open(robot_file, "a") as file:
        file.write("\n[calibration.pulse]\n")
        for channel, joint in enumerate(joints):
            numbers = f"channel = {channel}, centre = 1500, per_degree = 6, min = 500, max = 2500"
            file.write(f"{joint} = {{ {numbers} }}\n")
