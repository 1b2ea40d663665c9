import importlib
import os
import re
import shlex

import gymnasium

import boards
import robot_files
from control_tasks import balance_only
from program import mpirun

# The manual's defaults would take minutes.
SHORTENED = {
    "gait": "--rollouts 500",
    "learn": "--generations 1 --trials 1 --starts 1",
    "play": "--seconds 0.1 --yes",
    "recover": "--trials 1 --seconds 2",
    "reproduce": "--runs 1",
}


def blocks(path, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", path.read_text(), re.DOTALL)


def commands_in(path):
    """Each command's words, and whether it runs on ranks."""
    for line in "".join(blocks(path, "sh|console")).splitlines():
        if found := re.match(r"\s*(\./dev run|regait|\./dev mpi 2|mpirun \S*regait) (.*)", line):
            yield shlex.split(found[2], comments=True), "mpi" in found[1]


def finish_calibrating(regait, robot, joints):
    """In place of the person who answers for each servo, as test_play.py does."""
    path = regait.folder / robot
    with open(path / "robot.toml" if path.is_dir() else path, "a") as file:
        file.write("\n[calibration.pulse]\n")
        for channel, joint in enumerate(joints):
            numbers = f"channel = {channel}, centre = 1500, per_degree = 9, min = 600, max = 2400"
            file.write(f"{joint} = {{ {numbers} }}\n")


def follow(regait, words, on_ranks):
    command, board = words[0], None
    if ">" in words:
        return (regait.folder / words[-1]).write_text(regait(*words[:-2]).stdout)
    on_ruler = {"servobot", "mine.toml", "biped"} & set(words) and "physics" not in words
    if command in ("play", "reproduce") or not on_ruler:
        words += SHORTENED.get(command, "").split()
    if "--port" in words:
        board = boards.Maestro(limits_us=(500, 2500)) if "maestro" in words else boards.Ssc32()
        words[words.index("--port") + 1] = board.port
    result = regait.json(
        *words,
        launcher=mpirun(2) if on_ranks else (),
        input="\n0.3\n\n\n\n" if command == "recover" else "",
        env=os.environ | {"XDG_CACHE_HOME": str(regait.folder / "cache")},
    )
    if command == "calibrate":
        finish_calibrating(regait, words[1], result["left"])
    if board:
        board.unplug()
    return result


def test_the_commands_of_the_readme_and_the_manual_work_in_turn(regait, root):
    for name in ("rex.urdf", "hexapod.urdf"):
        (regait.folder / name).write_text(robot_files.hexapod().text())
    results = [follow(regait, *command) for command in commands_in(root / "README.md")]
    assert round(results[0]["speed_m_s"], 3) == 0.115
    assert "loop" in (regait.folder / "limping.txt").read_text()
    # Each page starts from the README's robots and gaits.
    after_readme = regait.folder
    for page in sorted(root.glob("docs/*.md")):
        if not (commands := list(commands_in(page))):
            continue
        regait.folder = after_readme / page.stem
        regait.folder.mkdir()
        text = " ".join(word for words, _ in commands for word in words)
        for name in ("hexapod.urdf", "mine.toml", "rex", "walks", "cache"):
            if f"--out {name}" not in text:
                (regait.folder / name).symlink_to(after_readme / name)
        results += [follow(regait, *command) for command in commands]
    assert len(results) > 20


def test_the_manuals_robot_walks(regait, root):
    (regait.folder / "rex.toml").write_text(blocks(root / "docs/robot-file.md", "toml")[0])
    assert regait.json("gait", "rex.toml")["speed_m_s"] > 0.03


def test_the_manuals_python_works(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(root / "docs/python.md", "python")), names)
    assert names["result"].improved
    assert {path.name for path in tmp_path.iterdir()} == {
        "policy.c",
        "learner.json",
        "limping.txt",
        "gait.json",
    }


def test_the_readmes_python_works(root):
    names = {"regait": importlib.import_module("regait"), "gymnasium": gymnasium}
    names |= {"controller": balance_only, "observation": [-1, 0, 0]}
    exec(blocks(root / "README.md", "py")[0], names)
    assert names["result"].improved


def test_every_link_in_the_manual_leads_somewhere(root):
    for page in (root / "README.md", *root.glob("docs/*.md")):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                slugs = {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}
                assert anchor in slugs, (page, name, anchor)
