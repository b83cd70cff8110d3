// The libraries' inner modules that are patched here. They come without types.
declare module 'minecraft-data/data.js'
declare module 'mineflayer/lib/version'
declare module 'minecraft-protocol/src/datatypes/compiler-minecraft'
