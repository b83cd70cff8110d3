import math

import bot

NOON, EVENING, BEDTIME, DARK = 6000, 10000, 12560, 13000
TICKS_A_SECOND, TICKS_A_BLOCK = 20, 5
SAFE_IN_THE_DARK = 40
WHOLE_NIGHT = 720


async def run() -> None:
    time = (await bot.condition())["time"]
    if time < EVENING:
        raise RuntimeError("nothing_to_do: the evening has not come")
    if await go_indoors(time):
        await go_to_bed()
        return
    await bot.burrow()
    await bot.wait(WHOLE_NIGHT, until_day=True)
    await bot.climb_out()


async def go_indoors(time: int) -> bool:
    here = await bot.position()
    house = [place for place in await bot.places() if place["name"] == "croft"]
    if not house:
        return False
    x, y, z = house[0]["x"], house[0]["y"], house[0]["z"]
    if math.hypot(x - here["x"], y - here["y"], z - here["z"]) > max(SAFE_IN_THE_DARK, (DARK - time) / TICKS_A_BLOCK):
        return False
    doors = [each for each in await bot.own_blocks("*_door", 512) if abs(each["x"] - x) + abs(each["z"] - z) <= 3]
    if not doors:
        return False
    try:
        await bot.goto(place="croft")
        # The bot leaves a door as it finds it, and a stopped job or a visitor may have left this one open.
        await bot.shut(doors[0]["x"], doors[0]["y"], doors[0]["z"])
    except RuntimeError:
        return False
    # Dusk may have come before the roof was on.
    roof = await bot.blocks_in(x - 2, y + 2, z - 1, 5, 1, 3)
    walls = [each for each in await bot.blocks_in(x - 3, y, z - 2, 7, 2, 5) if each["solid"]]
    return len(roof) == 15 and len([each for each in walls if abs(each["x"] - x) == 3 or abs(each["z"] - z) == 2]) == 40


async def go_to_bed() -> None:
    if not await bot.own_blocks("*_bed", 6):
        await bot.wait(WHOLE_NIGHT, until_day=True)
        return
    # No more tries than a night has room for, where the sun stands still.
    for _ in range(40):
        time = (await bot.condition())["time"]
        if time < NOON:
            return
        if time < BEDTIME:
            await bot.wait((BEDTIME - time) // TICKS_A_SECOND + 1)
        try:
            await bot.sleep()
            return
        except RuntimeError:
            await bot.wait(20, until_day=True)
