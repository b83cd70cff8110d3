// A click on top of the ground, with a hoe or with seed.
const { Vec3 } = require('vec3')
const { holdNamed, holdTool } = require('../hands/gear')
const { carried } = require('../hands/inventory')
const { approach, loadedBlock } = require('../hands/reach')
const { clickOn } = require('../hands/right_click')
const { blockChange } = require('../runtime/evidence')
const { TOP } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')
const { editOrDenial } = require('../runtime/permits')

/** @param {import('../runtime/work').Work} work @param {Op.FarmWork} request */
async function run(work, { item, hoes, ground, becomes }) {
  const { bot } = work
  const tills = becomes === 'farmland'
  const position = new Vec3(...ground)
  const changing = tills ? position : position.offset(0, 1, 0)
  carried(bot, item)
  const side = await approach(work, position, [{ position, face: TOP }])
  await (hoes ? holdTool(work, hoes) : holdNamed(work, item))

  const before = loadedBlock(bot, changing)
  await clickOn(work, side)
  const where = spoken(position)
  const refused = `the server did not let me ${tills ? 'till' : 'sow'} at ${where}${tills ? '' : '; it may be too dark'}`
  const answer = () => work.resumable(() => blockChange(work, before, refused))
  const edit = await editOrDenial(work, 'place', before, answer, () => !tills, tills ? '' : item)
  if (edit.after !== becomes) throw new Failure('block_changed', `${edit.after} appeared, not ${becomes}`, 'unknown')
  return tills
    ? verified('tilled', `tilled the ground at ${where}`, edit)
    : verified('sown', `sowed ${item} at ${where}`, { ...edit, spent: { [item]: 1 } })
}

handle('FarmWork', run)
