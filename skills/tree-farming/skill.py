import bot

TREES, APART = 4, 3
SAPLINGS = ["birch_sapling", "oak_sapling", "spruce_sapling", "acacia_sapling"]


async def run() -> None:
    length = APART * (TREES - 1) + 1
    plot = await bot.plot("grove", length, 1)
    west, y, z = plot["x"], plot["y"], plot["z"]
    await bot.goto(west + length // 2, y, z + 2)
    if all([await is_planted(x, y, z) for x in range(west, west + length, APART)]):
        raise RuntimeError("nothing_to_do: my trees are still growing")
    felled = [each["x"] for each in await bot.blocks_in(west, y, z, length) if each["name"].endswith("_log")]
    for x in felled:
        await bot.fell(x, y, z)

    spots = [x for x in range(west, west + length, APART) if not await is_planted(x, y, z)]
    for x in spots:
        # Only the first is worth a trip to the woods: the leaves of this grove will bring the rest.
        sapling = await find_sapling(gather=len(spots) == TREES and x == west)
        if not sapling and x == spots[0] and not felled:
            raise RuntimeError("nothing_to_do: I have no sapling")
        if not sapling:
            return
        await bot.level(x, y, z, 1, 1, 4)
        if (await bot.block_at(x, y - 1, z))["name"] not in ("grass_block", "dirt", "podzol", "coarse_dirt"):
            await bot.obtain("dirt")
            await bot.dig(x, y - 1, z)
            await bot.place("dirt", x, y - 1, z)
        await bot.place(sapling, x, y, z)


async def is_planted(x: int, y: int, z: int) -> bool:
    return (await bot.block_at(x, y, z))["name"].endswith("_sapling")


async def find_sapling(gather: bool) -> str:
    for stock in (await bot.inventory(), await bot.stores()):
        for sapling in SAPLINGS:
            if sapling in stock:
                await bot.obtain(sapling)
                return sapling
    if not gather:
        return ""
    await bot.obtain("sapling")
    return await find_sapling(gather=False)
