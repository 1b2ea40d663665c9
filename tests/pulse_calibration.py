"""A plain calibration for a robot file: channels in joint order, 150 degrees to either side."""

import tomllib


def get_leg_joints(path):
    """The joint names of each leg, by the leg's name."""
    return {
        leg["name"]: leg.get("joints", [f"{leg['name']}_swing", f"{leg['name']}_lift"])
        for leg in tomllib.loads(path.read_text())["leg"]
    }


def add_calibration(path):
    joints = [joint for names in get_leg_joints(path).values() for joint in names]
    lines = [
        f"{joint} = {{ channel = {index}, centre = 1500, per_degree = 6, min = 600, max = 2400 }}\n"
        for index, joint in enumerate(joints)
    ]
    path.write_text(path.read_text() + "\n[calibration.pulse]\n" + "".join(lines))
