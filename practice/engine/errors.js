/** Bad input. Its message is one sentence, which is shown as it is. */
class UserError extends Error {
  userFacing = true
}

module.exports = { UserError }
