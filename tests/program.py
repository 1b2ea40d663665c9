import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Regait:
    """The built program, run in an empty folder."""

    program = Path(os.environ.get("REGAIT_BUILD", ROOT / "build"), "bin", "regait")

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args, status=0, launcher=(), **options):
        done = subprocess.run(
            [*launcher, self.program, *args],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def start(self, *args, **options):
        return subprocess.Popen(
            [self.program, *args],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )


def mpirun(ranks):
    return ("mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(ranks))
