import bot

WOODS = ["oak", "birch", "spruce", "acacia", "jungle", "dark_oak", "cherry"]
PLANKS = 73
# The door's six, the chests' 24 and the table's four.
PLANKS_FOR_FITTINGS = 34
SHELL = (
    "wall 7x2; wall 7x2 at 0,0,4; wall 3x2 along z at 0,0,1; wall 3x2 along z at 6,0,1; floor 7x5 at 0,2,0; "
    "{door} at 3,0,4 facing north"
)
# The furnace keeps two chests from joining, and the middle row stays free to walk in.
FITTINGS = "crafting_table at 2,0,1; chest at 3,0,1; furnace at 4,0,1; chest at 5,0,1; chest at 5,0,3"
LIGHTS = "torch at 2,1,1 facing south; torch at 1,1,5 facing south; torch at 5,1,5 facing south"
BED = "{bed} at 1,0,2 facing north"


async def run(until: str = "bed") -> None:
    if until not in ("bed", "torch"):
        raise RuntimeError("nothing_to_do: until is bed or torch")
    plot = await bot.plot("house", 7, 5)
    x, y, z = plot["x"], plot["y"], plot["z"]
    await come_near(x + 3, y, z + 6)
    own = await standing(x, y, z)
    planks = [name for name in own if name.endswith("_planks")]
    doors = [name for name in own if name.endswith("_door")]

    if len(planks) < PLANKS or not doors:
        wood = planks[0].removesuffix("_planks") if planks else await commonest_wood()
        await bot.obtain(f"{wood}_planks", PLANKS - len(planks) + (6 if planks else PLANKS_FOR_FITTINGS))
        if not doors:
            await bot.obtain(f"{wood}_door")
        await bot.level(x - 1, y, z - 1, 9, 7)
        shell = SHELL.replace("{door}", doors[0] if doors else f"{wood}_door")
        await bot.build(shell, f"{wood}_planks", x, y, z)

    lacking = {"chest": 3 - own.count("chest"), "furnace": 1 - own.count("furnace")}
    lacking["torch"] = 0 if "wall_torch" in own else 3
    # Last, since making the others may use a carried one.
    lacking["crafting_table"] = 1 - own.count("crafting_table")
    if max(lacking.values()) > 0:
        for item, count in lacking.items():
            if count > 0:
                await bot.obtain(item, count)
        await come_near(x + 3, y, z + 6)
        await bot.build(f"{FITTINGS}; {LIGHTS}", None, x, y, z)

    if until == "bed" and not any(name.endswith("_bed") for name in own):
        await bot.obtain("bed")
        bed = min(item for item in await bot.inventory() if item.endswith("_bed"))
        await come_near(x + 3, y, z + 6)
        await bot.build(BED.replace("{bed}", bed), None, x, y, z)


async def come_near(x: int, y: int, z: int) -> None:
    here = await bot.position()
    if abs(here["x"] - x) + abs(here["y"] - y) + abs(here["z"] - z) > 16:
        await bot.goto(x, y, z)


async def standing(x: int, y: int, z: int) -> list[str]:
    return [block["name"] for block in await bot.blocks_in(x, y, z, 7, 3, 5) if block["own"]]


async def commonest_wood() -> str:
    counts = {wood: len(await bot.find_blocks(f"{wood}_log", 40, 48)) for wood in WOODS}
    if max(counts.values()) == 0:
        await bot.obtain("log")
        carried = await bot.inventory()
        counts = {wood: carried.get(f"{wood}_log", 0) for wood in WOODS}
    return max(WOODS, key=lambda wood: counts[wood])
