"""The README's first steps, in a real terminal, on a wheel that is installed outside the checkout."""

import shlex
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.support.home import CHECKOUT, BotHome
from tests.support.tmux import Tmux


@pytest.fixture
def installed(tmp_path):
    """The wheel's files, with the locked dependencies of this environment and without its link to the checkout."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(packages)
    (packages / "dependencies.pth").write_text(str(Path(pytest.__file__).parent.parent))
    home = BotHome(tmp_path, program=(str(tmp_path / "venv/bin/python"), "-m", "crofter"))
    # The sandbox's worker is a program among the dependencies.
    home.environment["PATH"] += f":{sysconfig.get_path('scripts')}"
    return home


async def test_the_first_steps_lead_to_an_active_skill(installed, tmp_path):
    assert (await installed.cli("init", installed.root, "--yes")).status == 0
    tmux = Tmux(tmp_path / "tmux", installed.environment)
    command = f"{shlex.join(installed.program)} run --speed 3; echo exited with $?; sleep 600"
    tmux("new-session", "-d", "-x", "140", "-y", "50", "-c", installed.root, command)
    try:
        await tmux.shows("Joined as Crofter")
        await tmux.shows("To add one, set OPENAI_API_KEY")
        await tmux.type("come here", then="<Crofter> I'm here")
        await tmux.type("[bold]x[/] !help", then=r"<Player> \[bold\]x\[/\] !help")
        # Beside the player, it is a toss-up who picks up what is dug.
        await tmux.type("!explore distance=16", then="<Crofter> I walked")
        found = await tmux.type("!find_blocks name=grass_block", then=r"the first at (-?\d+ -?\d+ -?\d+)")
        await tmux.type(f"!dig {found[1]}", then="picked up 1 dirt")
        await tmux.type("/skills keep dig-turf", then="candidate on skill/dig-turf")
        for run in (1, 2, 3):
            await tmux.type("/skills try dig-turf", then=f"Verified runs of dig-turf: {run}")
        await tmux.type("/skills approve dig-turf", then="dig-turf is now active")
        await tmux.type("/sklils", then="No such command")
        await tmux.type("/quit", then="exited with 0")
    finally:
        tmux("kill-server", check=False)
    assert (installed.root / "skills/dig-turf/skill.py").exists()
    assert "became active" in (await installed.cli("diary")).out
