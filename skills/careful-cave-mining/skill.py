import bot

# The ore that drops each, and the poorest pickaxe that gets it.
ORES = {
    "coal": ("coal_ore", "stone"),
    "raw_iron": ("iron_ore", "stone"),
    "raw_copper": ("copper_ore", "stone"),
    "lapis_lazuli": ("lapis_ore", "stone"),
    "raw_gold": ("gold_ore", "iron"),
    "redstone": ("redstone_ore", "iron"),
    "diamond": ("diamond_ore", "iron"),
}
TIERS = ["stone", "iron", "diamond", "netherite"]
TORCHES, FEWEST_TORCHES = 16, 4
CAVE_WITHIN = 12
HALF_HEALTH = 10


async def run(item: str = "raw_iron", count: int = 8) -> None:
    if item not in ORES:
        raise RuntimeError(f"nothing_to_do: I mine only {', '.join(ORES)}")
    ore, tier = ORES[item]
    target = await carried(item) + count
    stock = await bot.inventory()
    if not any(f"{better}_pickaxe" in stock for better in TIERS[TIERS.index(tier) :]):
        await bot.obtain(f"{tier}_pickaxe")
    if (await bot.condition())["food"] < 14:
        await bot.obtain("food", 4)
    await bot.obtain("torch", TORCHES)

    missed: list[tuple[int, int, int]] = []
    while await carried(item) < target and len(missed) < 4 and await may_go_on():
        found = await bot.find_blocks(ore, CAVE_WITHIN) + await bot.find_blocks(f"deepslate_{ore}", CAVE_WITHIN)
        veins = [(each["x"], each["y"], each["z"]) for each in found]
        veins = [vein for vein in veins if vein not in missed]
        if not veins:
            break
        try:
            await bot.dig(veins[0][0], veins[0][1], veins[0][2])
            await light_up()
        except RuntimeError:
            missed.append(veins[0])

    if await carried(item) < target and await may_go_on():
        await bot.mine(item, target - await carried(item), 1200)
    await bot.climb_out()


async def carried(item: str) -> int:
    return (await bot.inventory()).get(item, 0)


async def may_go_on() -> bool:
    return (await bot.condition())["health"] > HALF_HEALTH and await carried("torch") >= FEWEST_TORCHES


async def light_up() -> None:
    if (await bot.condition())["underground"] and not await bot.find_blocks("torch", 6, 1):
        here = await bot.position()
        await bot.place("torch", here["x"], here["y"], here["z"])
