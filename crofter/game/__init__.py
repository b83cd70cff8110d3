"""What is true of Minecraft, by version: traits of blocks, items and mobs, recipes, drops, and the planner.

The facts were compared once with the game's own data, as mcdata, Pumpkin and Minestom publish it:
- crafting and smelting at 1.14.4 to 1.19.2, and 1.21.3 to 26.2 apart from 1.21.8;
- what blocks and animals drop at 1.14.4 to 1.19.2, and 1.21.11 to 26.2;
- which pickaxe a block takes at 1.17 to 26.2, apart from 1.19.3, 1.20.4 and 1.20.6;
- fuels, and which blocks give way to a placed one, at 26.2.
"""
