"""Commands as a user types them, in a folder of their own."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path


def call(folder, command, check=True):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        shlex.split(command), cwd=folder, env=os.environ | {"PATH": path}, text=True, capture_output=True
    )
    assert not check or done.returncode == 0, done.stderr[-4000:]
    return done.stdout + done.stderr


def would_run(folder, target):
    return re.findall(
        r"^(?:local)?rule (\w+):", call(folder, f"arithmoscope run {target} --dry-run"), re.MULTILINE
    )
