"""Starts the regait program. It stands outside the package, so that it need not import NumPy."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "regait", "regait")
    # xacro is installed beside this script, which may not be on the PATH.
    scripts = os.path.dirname(os.path.abspath(sys.argv[0]))
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), scripts])
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited
    os.execv(program, ["regait", *sys.argv[1:]])
