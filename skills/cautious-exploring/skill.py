import math

import bot

LEG = 32
DUSK, TICKS_A_BLOCK = 12000, 8
FIT, FED = 14, 8


async def run(distance: int = 64) -> None:
    start = await bot.position()
    known = [place["name"] for place in await bot.places()]
    away, blocked = 0.0, 0
    for _ in range(3 * (distance // LEG + 1)):
        if away >= distance or blocked == 3 or not await may_go_on(away):
            break
        try:
            await bot.explore(LEG)
        except RuntimeError:
            blocked += 1
        here, around = await bot.position(), await bot.surroundings(6)
        away = math.hypot(here["x"] - start["x"], here["z"] - start["z"])
        if any(entity["kind"] == "hostile" and abs(entity["y"] - here["y"]) < 4 for entity in around["entities"]):
            break
        biome = around["biome"].replace("_", " ")
        if biome and biome not in known:
            known.append(biome)
            await name(biome)
    await bot.goto(start["x"], start["y"], start["z"])


async def may_go_on(away: float) -> bool:
    state = await bot.condition()
    return state["health"] >= FIT and state["food"] >= FED and state["time"] + TICKS_A_BLOCK * (away + 2 * LEG) < DUSK


async def name(biome: str) -> None:
    try:
        await bot.name_place(biome)
    except RuntimeError:
        # It remembers only so many places.
        return
