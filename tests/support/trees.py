GROUND = 63


async def plant_tree(world, x, z, height=5, kind="oak"):
    top = GROUND + height
    leaves = {"name": f"{kind}_leaves", "properties": {"persistent": False, "distance": 1}}
    await world.fill((x - 2, top - 1, z - 2), (x + 2, top + 1, z + 2), leaves["name"], **leaves["properties"])
    await world.fill((x, GROUND + 1, z), (x, top, z), f"{kind}_log")
