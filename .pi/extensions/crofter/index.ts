// Crofter in Pi: what waits at the start, a live status line, the bot's tools, and slash commands.

import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent'
import { Bot, NotRunning } from './bot.ts'
import { registerCommands } from './commands.ts'
import { guardOwnTools } from './guard.ts'
import { registerTools } from './tools.ts'

const STATUS_MILLISECONDS = 2000

type Status = {
  name: string
  position: number[] | null
  health: number
  connection: string
  paused: boolean
  job: { call: string } | null
  pending_escalations: number
}

export default async function crofter(pi: ExtensionAPI): Promise<void> {
  const bot = new Bot(resolve(process.env.CROFTER_HOME || '.'))
  let session = new AbortController()
  let hasTools = false

  /** When neither the bot nor its program can be found at the start, the tools come once it runs. */
  async function offerTools(): Promise<void> {
    if (!hasTools) await registerTools(pi, bot)
    hasTools = true
  }

  guardOwnTools(pi, bot)
  registerCommands(pi, bot)
  await offerTools().catch(() => {})

  pi.on('session_start', async (_event, context) => {
    // With nobody looking, what waits must not be marked as seen.
    if (!context.hasUI) return
    await greet(bot, context)
    session = new AbortController()
    keepStatus(bot, context, session.signal, offerTools).catch(() => {})
  })
  pi.on('session_shutdown', () => session.abort())
}

async function greet(bot: Bot, context: ExtensionContext): Promise<void> {
  const problems = new Set<string>()
  const note = (error: Error) => void problems.add(error.message)
  await bot.ask('status').catch(note)
  const lines = await bot.perform<string[]>('catch_up').catch(note)
  if (lines) context.ui.notify([...lines, '/escalations, /skills, /diary and /mc command the bot.'].join('\n'), 'info')
  for (const problem of problems) context.ui.notify(problem, 'warning')
}

async function keepStatus(bot: Bot, context: ExtensionContext, signal: AbortSignal, onAnswer: () => Promise<void>) {
  let shown = ''
  let pending = Number.POSITIVE_INFINITY
  while (!signal.aborted) {
    let line: string
    try {
      const status = await bot.ask<Status>('status', {}, signal)
      await onAnswer()
      if (status.pending_escalations > pending) context.ui.notify('A new escalation waits: /escalations', 'warning')
      pending = status.pending_escalations
      line = describe(status)
    } catch (error) {
      line = error instanceof NotRunning ? 'Crofter is not running' : 'Crofter does not answer'
    }
    if (line !== shown && !signal.aborted) context.ui.setStatus('crofter', line)
    shown = line
    await sleep(STATUS_MILLISECONDS, undefined, { signal, ref: false })
  }
}

function describe({ name, position, health, connection, paused, job, pending_escalations }: Status): string {
  const doing = paused ? 'paused' : (job?.call.split(' ')[0] ?? 'standing by')
  const parts = position
    ? [`${name} at ${position.map(Math.floor).join(' ')}`, `health ${Math.round(health)}`, doing]
    : [`${name} is not on the server (${connection})`]
  return [...parts, ...(pending_escalations ? [`${pending_escalations} waiting`] : [])].join(' · ')
}
