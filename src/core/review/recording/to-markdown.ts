import { indentJson } from '../../base/indent-json.ts'
import { creditsOf } from '../../evm/descriptors/description.ts'
import { type Card, cardsOf } from '../../thread/cards.ts'
import { netChanges } from '../../thread/chain-simulation.ts'
import type { Entry } from '../../thread/events.ts'
import { orderTurns } from '../../thread/order-turns.ts'
import { finalThread } from '../../thread/recording/contents.ts'
import type { Recording } from '../../thread/recording/recording.ts'
import { toolTitle } from '../../thread/thread.ts'
import { summariseCard } from '../card-summary.ts'
import { reviewCard } from '../review.ts'
import { recordedSurroundings } from './recorded-surroundings.ts'

const longestBlock = 20_000

const escaped = (text: string) => text.replace(/[\\`*_[\]<>!|#&~]/g, '\\$&')
const inline = (text: string) => escaped(text.replace(/\s+/g, ' '))

function fenced(text: string): string {
  const json = indentJson(text)
  const whole = json ?? text
  const shown = whole.length > longestBlock ? `${whole.slice(0, longestBlock)}\n… cut` : whole
  const longestRun = (shown.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longestRun + 1)
  return `${fence}${json ? 'json' : ''}\n${shown}\n${fence}`
}

/** Tags, images, and links other than to the web. Viewers differ on where code ends, so code counts too. */
const active = /<[a-z!/?]|!\[|\]\((?!https?:)|\]:/i

/** A reply keeps its formatting, unless a viewer would load an image or run HTML for it. */
function reply(text: string): string {
  // Inside a quote, an unclosed fence cannot swallow what follows.
  return active.test(text) ? fenced(text) : text.replace(/^/gm, '> ')
}

function entryBlocks(entry: Entry): string[] {
  switch (entry.type) {
    case 'message':
      if (entry.sender === 'agent') return [reply(entry.text)]
      return [
        entry.sender === 'user'
          ? `## ${inline(entry.text)}`
          : `*${entry.sender}:* ${inline(entry.text)}`,
      ]
    case 'tool': {
      const label = entry.name && entry.label ? `: ${inline(entry.label)}` : ''
      const texts = [entry.args, entry.result].flatMap((text) => (text ? fenced(text) : []))
      return [`**${inline(toolTitle(entry))}** (${entry.status})${label}`, ...texts]
    }
    case 'task':
      return [`*Sub-agent:* ${inline([entry.label, entry.summary].filter(Boolean).join(': '))}`]
    case 'note':
      return [`*Note:* ${inline(entry.text)}`]
    case 'raw':
      return [`*Unknown event:* ${inline(entry.name)}`, fenced(entry.raw)]
  }
}

/** A recording as a document to read. Text from the user or the App stays text in it. */
export function toMarkdown(recording: Recording): string {
  const thread = finalThread(recording)

  function cardBlocks(card: Card): string[] {
    const chain = recording.chains.find(({ id }) => id === card.chainId)
    const around = recordedSurroundings(recording, thread, card)
    const review = reviewCard(card, around)
    const { words } = review
    const summary = summariseCard(card, review)
    const steps = card.steps.map(({ label, hash }, index) => {
      const sentences = summary.steps[index]?.does.join('; ')
      const parts = [
        sentences || 'Not decoded',
        ...creditsOf(review.intents[index] ?? []).map((credit) => credit.slice(0, -1)),
        label && `The App says: “${label}”`,
        hash && `Hash ${hash}`,
      ]
      return `${index + 1}. ${inline(parts.filter(Boolean).join('. '))}`
    })
    const changes = netChanges(card.simulation?.chain.steps ?? []).map(
      ({ direction, asset, amount }) =>
        `${direction === 'in' ? '+' : '−'} ${words.amount(asset, amount)}`,
    )
    const simulated =
      changes.length > 0 ? [`Simulated on the chain: ${inline(changes.join(', '))}`] : []
    return [
      `### ${card.state}${chain ? ` on ${inline(chain.name)}` : ''}`,
      steps.join('\n'),
      ...simulated,
    ]
  }

  const cards = cardsOf(thread)
  const blocks = [
    `# ${inline(recording.title)}`,
    `App ${inline(recording.app)}, recorded on ${new Date(recording.recordedAt).toISOString().slice(0, 10)}.`,
    ...orderTurns(thread).flatMap(({ entries }) => entries.flatMap(entryBlocks)),
    ...(cards.length > 0 ? ['## Transactions', ...cards.flatMap(cardBlocks)] : []),
  ]
  return `${blocks.join('\n\n')}\n`
}
