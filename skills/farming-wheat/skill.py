from typing import Any

import bot

WIDTH, DEPTH = 7, 5
FIRST_SOWING = 9
TILLABLE = ("grass_block", "dirt")
# The middle row first: it has the most farmland around it.
ROWS = [2, 0, 4]
FULL = len(ROWS) * WIDTH - 1


async def run() -> None:
    plot = await bot.plot("field", WIDTH, DEPTH)
    x, y, z = plot["x"], plot["y"], plot["z"]
    well = (x + WIDTH // 2, y - 1, z + DEPTH // 2)
    await bot.goto(x + WIDTH // 2, y, z + DEPTH + 1)
    ripe = [block for block in (await look(x, y, z)).values() if block["ripe"] and block["own"]]
    for block in ripe:
        await bot.harvest(block["x"], block["y"], block["z"])

    field = await look(x, y, z)
    growing = len([block for block in field.values() if block["name"] == "wheat"])
    if not any(item.endswith("_hoe") for item in await bot.inventory()):
        await bot.obtain("stone_hoe")
    await fetch_seeds(FULL - growing)
    if growing < FIRST_SOWING:
        await bot.obtain("wheat_seeds", FIRST_SOWING - growing)
    if not growing:
        await level(x, y, z)
    was_wet = well in field and field[well]["name"] in ("water", "ice")
    is_wet = was_wet or await water(well)

    field = await look(x, y, z)
    seeds = (await bot.inventory()).get("wheat_seeds", 0)
    if not ripe and is_wet == was_wet and (not seeds or growing == FULL):
        raise RuntimeError("nothing_to_do: my wheat is still growing")
    for row in ROWS + ([1, 3] if is_wet else []):
        for column in range(WIDTH):
            ground = (x + column, y - 1, z + row)
            above = field.get((x + column, y, z + row))
            if ground == well or (above and above["name"] == "wheat") or (row in ROWS and not seeds):
                continue
            if await make_farmland(ground, field.get(ground), above) and row in ROWS:
                seeds -= await sow(ground)
    await light(x, y, z)


async def look(x: int, y: int, z: int) -> dict[tuple[int, int, int], dict[str, Any]]:
    return {(each["x"], each["y"], each["z"]): each for each in await bot.blocks_in(x, y - 1, z, WIDTH, 2, DEPTH)}


async def level(x: int, y: int, z: int) -> None:
    try:
        await bot.level(x - 1, y, z - 1, WIDTH + 2, DEPTH + 2, 2)
    except RuntimeError as error:
        # One block that it cannot get at is no reason to leave the rest unsown.
        if "path_blocked" not in str(error):
            raise


async def fetch_seeds(wanted: int) -> None:
    lacking = wanted - (await bot.inventory()).get("wheat_seeds", 0)
    count = min(lacking, (await bot.stores()).get("wheat_seeds", 0))
    if count > 0:
        await bot.obtain("wheat_seeds", wanted - lacking + count)


async def water(well: tuple[int, int, int]) -> bool:
    """False while it has no bucket, or finds no water."""
    x, y, z = well
    owned = list(await bot.inventory()) + list(await bot.stores())
    if "bucket" not in owned and "water_bucket" not in owned:
        return False
    try:
        await bot.obtain("water_bucket")
    except RuntimeError:
        return False
    finally:
        await bot.goto(x, y + 1, z + DEPTH // 2 + 2)
    for block in reversed(await bot.blocks_in(x, y, z, 1, 2, 1)):
        await bot.dig(x, block["y"], z)
    # Even a blade of grass stops a bucket.
    for block in await bot.blocks_in(x - 3, y + 1, z - 3, 7, 1, 7):
        if not block["solid"] and not block["own"]:
            await bot.dig(block["x"], block["y"], block["z"])
    await bot.use("water_bucket", x, y, z)
    return True


async def make_farmland(at: tuple[int, int, int], ground: dict[str, Any] | None, above: dict[str, Any] | None) -> bool:
    x, y, z = at
    try:
        if above:
            await bot.dig(x, y + 1, z)
        if ground and ground["name"] == "farmland":
            return True
        if not ground or ground["name"] not in TILLABLE:
            await bot.obtain("dirt")
            if ground:
                await bot.dig(x, y, z)
            await bot.place("dirt", x, y, z)
        await bot.till(x, y, z)
    except RuntimeError:
        # An animal may stand in the way; the rest of the field need not wait for it.
        return False
    return True


async def sow(at: tuple[int, int, int]) -> int:
    try:
        await bot.sow("wheat_seeds", at[0], at[1], at[2])
    except RuntimeError:
        # Dry farmland can turn back to dirt the moment that it is tilled.
        return 0
    return 1


async def light(x: int, y: int, z: int) -> None:
    """Wheat then grows by night too, and the well does not freeze."""
    for end in (x - 1, x + WIDTH):
        if "torch" in await bot.inventory() and not await bot.blocks_in(end, y, z + DEPTH // 2):
            await bot.place("torch", end, y, z + DEPTH // 2)
