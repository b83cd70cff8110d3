// What kind of thing an entity is, by name. minecraft-data's categories differ from version to version: some call end
// crystals and striders hostile, and some call nothing hostile at all.

const MONSTER =
  /^(blaze|bogged|breeze|(cave_)?spider|creaking|creeper|drowned|(elder_)?guardian|ender_dragon|enderman|endermite|evoker|ghast|giant|hoglin|husk|illusioner|magma_cube|parched|phantom|piglin(_brute)?|pillager|ravager|shulker|silverfish|(wither_)?skeleton|slime|stray|vex|vindicator|warden|witch|wither|zoglin|zombie(_villager|_pigman)?|zombified_piglin)$/
const KEPT =
  /^(armadillo|camel|chicken|cow|donkey|fox|goat|\w*horse|\w*llama|mooshroom|mule|panda|pig|rabbit|sheep|sniffer|strider|turtle|villager)$/
const LIFELESS =
  /^(item|experience_\w+|\w*arrow|trident|snowball|egg|\w*potion|\w*fireball|falling_block|tnt|painting|\w*item_frame|leash_knot|\w*boat|\w*raft|\w*minecart|\w+_display|area_effect_cloud|marker|interaction|fishing_bobber)$/

/** @typedef {{name?: string}} Named */

/** @param {Named} entity */
const isMonster = ({ name = '' }) => MONSTER.test(name)

/** What people keep behind fences. @param {Named} entity */
const isLivestock = ({ name = '' }) => KEPT.test(name)

/** What a stray blow must not reach. Anything unknown counts. @param {Named} entity */
const isBystander = ({ name = '' }) => !MONSTER.test(name) && !LIFELESS.test(name)

module.exports = { isBystander, isLivestock, isMonster }
