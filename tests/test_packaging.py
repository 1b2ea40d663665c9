import os
import subprocess
import sys

import pytest

import robot_files

CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

JOURNEY = """
import {}
import gymnasium
assert regait.gait("servobot", model="physics", rollouts=200).speed_m_s > 0
assert regait.learn(gymnasium.make("CartPole-v1"), lambda seen: int(seen[2] > 0), trials=8).improved
assert len(regait.import_robot("robot.xacro").legs) == 6
model = mujoco.MjModel.from_xml_path("imported/scene.xml")
mujoco.mj_step(model, mujoco.MjData(model))
model.opt.integrator = 99
try:
    mujoco.mj_step(model, mujoco.MjData(model))
except mujoco.FatalError:
    print("MuJoCo still raises")
"""


@pytest.fixture
def run(tmp_path):
    def run(*args):
        return subprocess.run(
            args, check=True, stdout=subprocess.PIPE, text=True, cwd=tmp_path, env=CLEAN
        ).stdout

    return run


def test_the_wheel_works_in_a_clean_environment(root, tmp_path, run):
    run(root / "dev", "wheel")
    wheel = max((root / "dist").glob("regait-*.whl"), key=os.path.getmtime)
    run(sys.executable, "-m", "venv", "clean")
    run("clean/bin/pip", "install", "--quiet", "--no-compile", wheel)
    text = robot_files.hexapod().save(tmp_path / "source").read_text()
    macros = '<robot xmlns:xacro="http://www.ros.org/wiki/xacro"'
    text = text.replace("<robot", macros).replace(
        "</robot>", '<xacro:property name="a" value="1"/></robot>'
    )
    (tmp_path / "robot.xacro").write_text(text)
    run("clean/bin/regait", "import", "robot.xacro", "--out", "imported")
    assert wheel.name.split("-")[1] == run("clean/bin/regait", "--version").split()[1]
    assert "m/s" in run("clean/bin/regait", "gait", "imported", "--rollouts", "200")
    for order in ("mujoco, regait", "regait, mujoco"):
        assert "still raises" in run("clean/bin/python", "-c", JOURNEY.format(order))


def test_another_project_builds_against_the_installed_library(root, tmp_path, run):
    run("cmake", "--install", root / "build", "--prefix", "prefix")
    assert run("prefix/bin/regait", "--version").startswith("regait ")
    run(
        "cmake",
        "-GNinja",
        "-S",
        root / "examples",
        "-B",
        "build",
        f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix",
    )
    run("cmake", "--build", "build")
    assert "m/s" in run("build/adapt_to_damage")


def test_a_missing_library_is_named_with_the_line_that_installs_it(root, tmp_path):
    done = subprocess.run(
        ["cmake", "-S", root, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert "sudo apt-get install libhwy-dev" in " ".join(done.stderr.split())
