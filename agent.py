#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = []
# ///
"""Run Crofter from a checkout: build `.venv/` when needed, then hand over to the `crofter` command.

`agent.py test [--quick] [PYTEST ARGS]` runs the tests instead. This file may use only the standard library.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
VENV = CHECKOUT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.sha256"
LOCK = CHECKOUT / "requirements.lock"


def run_step(doing: str, command: "list[str | Path]", remedy: str) -> None:
    # Progress goes to standard error, so that `--json` output stays one value.
    print(f"==> {doing}", file=sys.stderr, flush=True)
    if subprocess.run(command, stdout=sys.stderr, stdin=subprocess.DEVNULL, cwd=CHECKOUT).returncode:
        sys.exit(f"{doing} failed; {remedy}.")


def prepare_venv() -> None:
    inputs = LOCK.read_bytes() + (CHECKOUT / "pyproject.toml").read_bytes() + os.fsencode(CHECKOUT)
    wanted = hashlib.sha256(inputs).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    create: list[str | Path]
    install: list[str | Path]
    if uv := os.environ.get("UV") or shutil.which("uv"):
        create = [uv, "venv", "--quiet", "--clear", "--python", sys.executable, VENV]
        install = [uv, "pip", "install", "--python", PYTHON, "--compile-bytecode"]
    else:
        create = [sys.executable, "-m", "venv", "--upgrade" if Path(sys.prefix) == VENV else "--clear", VENV]
        install = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    retry = "check your network connection and run this again"
    run_step("Creating .venv", create, "install Python's venv module (Debian: python3-venv) or uv")
    run_step("Installing the locked Python packages and Node", [*install, "--no-deps", "-r", LOCK], retry)
    run_step("Installing Crofter", [*install, "--quiet", "--no-deps", "--no-build-isolation", "-e", CHECKOUT], retry)
    STAMP.write_text(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - older Pythons reach this line and deserve a sentence
        sys.exit(f"Crofter needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    with Path(__file__).open("rb") as launcher:
        if sys.platform != "win32":
            import fcntl

            # A second run waits here, so that two never build .venv at once.
            fcntl.flock(launcher, fcntl.LOCK_EX)
        prepare_venv()
    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        os.chdir(CHECKOUT)
        # Quick tests wait for nothing, so on two cores a third worker would only add its imports.
        workers = "2" if "--quick" in arguments else "3"
        # Of two `-n`, pytest takes the last, which is the user's.
        command = [str(PYTHON), "-m", "pytest", "-n", workers, "--dist", "worksteal", *arguments[1:]]
    else:
        command = [str(PYTHON), "-m", "crofter", *arguments]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches both, and this one must wait while the other shuts down.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.run(command).returncode)
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
