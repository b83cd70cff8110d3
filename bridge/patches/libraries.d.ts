// The libraries' inner modules that are patched here, or used by the bridge. They come without types.
declare module 'minecraft-data/data.js'
declare module 'mineflayer/lib/version'
declare module 'minecraft-protocol/src/datatypes/compiler-minecraft'
declare module 'mineflayer-pathfinder/lib/heap'
