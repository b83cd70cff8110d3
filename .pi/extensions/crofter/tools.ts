// The bot's tools, as its registry lists them. The bot marks each result as untrusted, and says what needs a yes.

import type { AgentToolResult, ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent'
import type { Bot } from './bot.ts'

type Listed = { name: string; description: string; schema: object }
type Answer = { content: AgentToolResult<undefined>['content']; is_error: boolean }
type Question = { question: string; seal: string }

export async function registerTools(pi: ExtensionAPI, bot: Bot): Promise<void> {
  for (const { name, description, schema } of await bot.perform<Listed[]>('tools')) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: schema,
      // There is one body, and a second job would cancel the first.
      executionMode: 'sequential',
      async execute(_id, args, signal, _onUpdate, context) {
        const { content, is_error } = await use(bot, { name, args }, context, signal)
        if (is_error) throw new Error(content.map((part) => ('text' in part ? part.text : '')).join('\n'))
        return { content, details: undefined }
      },
    })
  }
}

async function use(bot: Bot, call: object, context: ExtensionContext, signal?: AbortSignal): Promise<Answer> {
  const first = await bot.perform<Answer | Question>('use_tool', call, signal)
  if ('content' in first) return first
  if (!context.hasUI || !(await context.ui.confirm('Crofter', first.question, { signal }))) {
    throw new Error('The operator did not confirm it, so nothing was done.')
  }
  const second = await bot.perform<Answer | Question>('use_tool', { ...call, confirmed: first.seal }, signal)
  if ('content' in second) return second
  throw new Error('It changed while the operator was being asked, so nothing was done.')
}
