/**
 * @typedef {object} Outcome
 * @property {'verified' | 'failed' | 'unknown' | 'cancelled' | 'refused'} status
 * @property {string} reason A word for programs.
 * @property {string} detail A clause for people.
 * @property {Record<string, unknown>} evidence
 */

/** Ends work early with a typed reason. */
class Failure extends Error {
  /** @param {string} reason @param {string} detail @param {Outcome['status']} [status] */
  constructor(reason, detail, status = 'failed') {
    super(detail)
    /** @type {Outcome} */
    this.outcome = { status, reason, detail, evidence: {} }
  }
}

/** For work that has done nothing yet, and can begin again once so many more slots are free. @param {string} what @param {number} slots */
function noRoomFor(what, slots) {
  const failure = new Failure('inventory_full', `I have no room for ${what}`)
  failure.outcome.evidence = { slots }
  return failure
}

/** @param {string} reason @param {string} detail @param {Outcome['evidence']} evidence @returns {Outcome} */
function verified(reason, detail, evidence) {
  return { status: 'verified', reason, detail, evidence }
}

/** @param {import('vec3').Vec3} position */
function spoken(position) {
  return position.floored().toArray().join(' ')
}

/** @param {import('vec3').Vec3} position */
function rounded(position) {
  return position.toArray().map((axis) => Math.round(axis * 100) / 100)
}

module.exports = { Failure, noRoomFor, verified, spoken, rounded }
