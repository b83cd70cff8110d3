"""A real model for checks: SmolLM2 from Hugging Face, served by llama.cpp on loopback.

.venv/bin/python -m tests.support.smollm prepare 360M    downloads and converts it, once
.venv/bin/python -m tests.support.smollm serve 1.7B      prints its address, and serves until Enter or Ctrl-C
"""

import argparse
import asyncio
import contextlib
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from crofter.core.node import packages_folder

REQUIREMENTS = Path(__file__).parents[2] / ".ci/model-requirements.txt"
WORKER = Path(__file__).with_name("smollm_worker.py")
CACHE = packages_folder("bridge").parent.parent / "smollm"
PACKAGES = CACHE / f"packages-{hashlib.sha256(REQUIREMENTS.read_bytes() + sys.version.encode()).hexdigest()[:12]}"


def weights(size):
    return CACHE / f"SmolLM2-{size}-Instruct-Q8_0.gguf"


def is_prepared(size):
    return PACKAGES.is_dir() and weights(size).exists()


def prepare(size):
    """A second caller waits for the first, and then finds the work done."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "prepare.lock"):
        if not PACKAGES.is_dir():
            staged = CACHE / "packages.new"
            shutil.rmtree(staged, ignore_errors=True)
            uv = shutil.which("uv")
            pip = [uv, "pip", "install", "--python", sys.executable] if uv else [sys.executable, "-m", "pip", "install"]
            subprocess.run([*pip, "--quiet", "--target", staged, "-r", REQUIREMENTS], check=True)
            staged.rename(PACKAGES)
        if not weights(size).exists():
            command = [sys.executable, "-P", WORKER, "convert", f"HuggingFaceTB/SmolLM2-{size}-Instruct", weights(size)]
            subprocess.run(command, env=_environment(), check=True)


@contextlib.asynccontextmanager
async def served(size, threads=1):
    """Gives the base URL. One thread by default: llama.cpp's threads spin while they wait for a busy core."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = await asyncio.create_subprocess_exec(
        sys.executable, "-P", WORKER, "serve", weights(size), str(threads), env=_environment(), **pipes
    )
    try:
        while not (line := await server.stdout.readline()).startswith(b"http://"):
            assert line, "llama.cpp did not start"
        yield f"{line.decode().strip()}/v1"
    finally:
        with contextlib.suppress(ProcessLookupError):
            server.kill()
        await server.wait()


def _environment():
    return {**os.environ, "PYTHONPATH": str(PACKAGES)}


async def _serve(size):
    async with served(size, os.cpu_count()) as url:
        print(f"OPENAI_BASE_URL={url} MODEL=SmolLM2-{size} MODEL_OUTPUT=json", flush=True)
        await asyncio.to_thread(sys.stdin.readline)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=["prepare", "serve"])
    parser.add_argument("size", choices=["360M", "1.7B"])
    asked = parser.parse_args()
    prepare(asked.size)
    if asked.step == "serve":
        asyncio.run(_serve(asked.size))
