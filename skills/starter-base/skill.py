import bot

SOIL = ("dirt", "grass_block", "podzol", "coarse_dirt")
PLANKS = 73
# The door's six, the chests' 24 and the table's four.
PLANKS_FOR_FITTINGS = 34
SHELL = "wall 7x2; wall 7x2 at 0,0,4; wall 3x2 along z at 0,0,1; wall 3x2 along z at 6,0,1; floor 7x5 at 0,2,0"
DOORWAY = "at 3,0,4 facing north"
# The furnace keeps two chests from joining, and the middle row stays free to walk in.
FITTINGS = "crafting_table at 2,0,1; chest at 3,0,1; furnace at 4,0,1; chest at 5,0,1; chest at 5,0,3"
LIGHT = "torch at 2,1,1 facing south"
# Its foot, its head and its facing. A friend may have put something where the first would go.
BED_SPOTS = [((1, 2), (1, 1), "north"), ((1, 3), (2, 3), "east"), ((1, 3), (1, 2), "north"), ((2, 3), (2, 2), "north")]


async def run(until: str = "bed") -> None:
    if until not in ("bed", "torch"):
        raise RuntimeError("nothing_to_do: until is bed or torch")
    plot = await bot.plot("house", 7, 5)
    x, y, z = plot["x"], plot["y"], plot["z"]
    await come_near(x + 3, y, z + 6)
    blocks = await bot.blocks_in(x, y, z, 7, 3, 5)
    # Anyone's block closes a hole, and anyone's door or torch will do.
    own = [each["name"] for each in blocks if each["own"] or each["name"].endswith(("_door", "torch"))]
    planks = [name for name in own if name.endswith("_planks")]
    has_door = any(name.endswith("_door") for name in own)
    holes = holes_in([(each["x"] - x, each["y"] - y, each["z"] - z) for each in blocks if each["solid"]])

    if holes or not has_door:
        wood = planks[0].removesuffix("_planks") if planks else await commonest_wood()
        await bot.obtain(f"{wood}_planks", len(holes) + 6 if planks else PLANKS + PLANKS_FOR_FITTINGS)
        if not has_door:
            await bot.obtain(f"{wood}_door")
        # In a house that stands, levelling would take out what a friend has put in.
        if planks:
            await bot.level(x + 3, y, z + 5, 1, 1, 2)
        else:
            await bot.level(x - 1, y, z - 1, 9, 7)
        parts = [f"wall 1x1 at {dx},{dy},{dz}" for dx, dy, dz in holes] if planks else [SHELL]
        await bot.build("; ".join(parts + ([] if has_door else [f"{wood}_door {DOORWAY}"])), f"{wood}_planks", x, y, z)

    lacking = {"chest": 3 - own.count("chest"), "furnace": 1 - own.count("furnace")}
    lacking["torch"] = 0 if "wall_torch" in own or "torch" in own else 3
    # Last, since making the others may use a carried one.
    lacking["crafting_table"] = 1 - own.count("crafting_table")
    needs_bed = until == "bed" and not any(name.endswith("_bed") for name in own)
    if has_door and not holes and not needs_bed and max(lacking.values()) <= 0:
        raise RuntimeError("nothing_to_do: my house wants for nothing")
    if max(lacking.values()) > 0:
        for item, count in lacking.items():
            if count > 0:
                await bot.obtain(item, count)
        await come_near(x + 3, y, z + 6)
        await bot.build(f"{FITTINGS}; {LIGHT}", None, x, y, z)
        await light_the_door(x, y, z)

    if needs_bed:
        await bot.obtain("bed")
        bed = min(item for item in await bot.inventory() if item.endswith("_bed"))
        await come_near(x + 3, y, z + 6)
        await bot.build(f"{bed} {await bed_spot(x, y, z)}", None, x, y, z)


async def bed_spot(x: int, y: int, z: int) -> str:
    blocks = await bot.blocks_in(x, y, z, 7, 1, 5)
    # Failing a bare spot, one where only grass or a flower grows, which the build clears.
    for in_the_way in (blocks, [each for each in blocks if each["solid"] or each["name"].endswith("torch")]):
        taken = [(each["x"] - x, each["z"] - z) for each in in_the_way]
        for foot, head, facing in BED_SPOTS:
            if foot not in taken and head not in taken:
                return f"at {foot[0]},0,{foot[1]} facing {facing}"
    raise RuntimeError("what stands in my house leaves no room for my bed")


async def light_the_door(x: int, y: int, z: int) -> None:
    for side in (x + 1, x + 5):
        try:
            await bot.place("torch", side, y, z + 5)
        except RuntimeError:
            # One stands there already, or it has none left; the house is good without.
            continue


async def come_near(x: int, y: int, z: int) -> None:
    here = await bot.position()
    if abs(here["x"] - x) + abs(here["y"] - y) + abs(here["z"] - z) > 16:
        await bot.goto(x, y, z)


def holes_in(solid: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    cells = [(x, y, z) for x in range(7) for y in range(3) for z in range(5) if y == 2 or x in (0, 6) or z in (0, 4)]
    return [cell for cell in cells if cell not in solid and cell not in ((3, 0, 4), (3, 1, 4))]


async def commonest_wood() -> str:
    logs = {(each["x"], each["y"], each["z"]): each["name"] for each in await bot.find_blocks("log", 40, 256)}
    names = list(logs.values())
    for name in sorted(set(names), key=lambda name: (-names.count(name), name)):
        # It cannot fell what stands on stilts in a swamp.
        for x, y, z in [(x, y, z) for x, y, z in logs if logs[x, y, z] == name and (x, y - 1, z) not in logs][:8]:
            if (await bot.block_at(x, y - 1, z))["name"] in SOIL:
                return name.removesuffix("_log")
    await bot.obtain("log")
    carried = await bot.inventory()
    return max(await bot.items_called("log"), key=lambda log: carried.get(log, 0)).removesuffix("_log")
