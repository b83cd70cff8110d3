"""Model-written answers to the drafting prompts."""

CONTRACT = """```yaml
name: gather-logs
description: Fell nearby trees and collect the logs. Use when someone asks for wood.
arguments: {count: 1}
goal:
  - gained: {item: oak_log, count: $count}
effects: [move, dig]
```"""

CODE = """Finds the nearest logs and digs them until it has picked up enough.

```python
import bot


async def run(count: int = 1) -> None:
    wanted = (await bot.inventory()).get("oak_log", 0) + count
    for found in await bot.find_blocks("oak_log", radius=32, count=20):
        try:
            await bot.dig(found["x"], found["y"], found["z"])
        except RuntimeError:
            continue
        if (await bot.inventory()).get("oak_log", 0) >= wanted:
            return
```"""

SAND_CONTRACT = "goal:\n  - gained: {item: sand, count: $count}\neffects: [move, dig]\n"

SAND_CODE = """import bot


async def run(count: int = 1) -> None:
    for found in await bot.find_blocks("sand", radius=16, count=count):
        await bot.dig(found["x"], found["y"], found["z"])
"""
