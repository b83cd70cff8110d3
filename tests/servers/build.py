"""Builds the Minestom server in the user's cache. `python -m tests.servers.build` builds every release, as its lint."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from crofter.core.node import cache_folder
from tests.support.scene import lacks, need_program

SOURCE = Path(__file__).with_name("minestom")
RELEASES = {"26.2": "2026.08.28-26.2", "26.1": "2026.07.01-26.1.2", "1.21.11": "2026.05.11-1.21.11"}
"""Minestom's release for each version of the game, the newest first."""
JAVA = 25


def java_program(name):
    """From the JDK that CROFTER_TEST_JDK names, or else from the PATH. Maven keeps to the system's own Java."""
    jdk = os.environ.get("CROFTER_TEST_JDK")
    program = need_program(str(Path(jdk, "bin", name)) if jdk else name)
    told = subprocess.run([program, "-version"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    if not (found := re.search(r'(?:javac |version ")(\d+)', told)) or int(found[1]) < JAVA:
        lacks(f"{name} {JAVA}")
    return program


def class_path(version):
    javac, pom, sources = java_program("javac"), SOURCE / "pom.xml", sorted(SOURCE.glob("*.java"))
    release = RELEASES[version]

    def fetch(folder):
        return [need_program("mvn"), "-B", "-q", "-f", pom, f"-Dminestom={release}", f"-DoutputDirectory={folder}",
                "dependency:copy-dependencies"]  # fmt: skip

    libraries = _made(f"{release}-libraries", [pom], fetch)
    jars = os.pathsep.join(map(str, sorted(libraries.glob("*.jar"))))
    classes = _made(
        f"{release}-classes",
        [pom, *sources],
        lambda folder: [javac, "-Xlint:all", "-Werror", "-cp", jars, "-d", folder, *sources],
    )
    return f"{classes}{os.pathsep}{jars}"


def _made(name, inputs, command):
    """The folder that `command` fills from these files. It is renamed into place, so it is never there half made."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:16]
    folder = cache_folder() / "minestom" / f"{name}-{digest}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            staging = Path(f"{folder}.partial")
            shutil.rmtree(staging, ignore_errors=True)
            done = subprocess.run(command(staging), stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if done.returncode:
                pytest.fail(f"Could not make {name}:\n{done.stdout}{done.stderr}", pytrace=False)
            staging.rename(folder)
    return folder


if __name__ == "__main__":
    try:
        for each in RELEASES:
            class_path(each)
    except pytest.skip.Exception as skipped:
        print(f"Skipped: {skipped}")
    except pytest.fail.Exception as failed:
        raise SystemExit(str(failed)) from None
