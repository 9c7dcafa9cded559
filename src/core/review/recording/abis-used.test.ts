import { readFileSync } from 'node:fs'
import { encodeFunctionData } from 'viem'
import { expect, test } from 'vitest'
import { parsePastedAbi } from '../../evm/decode/parse-pasted-abi.ts'
import { cardsOf } from '../../thread/cards.ts'
import { finalThread } from '../../thread/recording/contents.ts'
import { parseRecording, stringifyRecording } from '../../thread/recording/recording.ts'
import { reviewCard } from '../review.ts'
import { abisUsed } from './abis-used.ts'
import { recordedSurroundings } from './recorded-surroundings.ts'

test('a recording keeps the pasted function that its card calls, and no other', () => {
  const swap = parseRecording(readFileSync('public/recordings/swap.recording.json', 'utf8'))
  const thread = finalThread(swap)
  const abi = parsePastedAbi('function plant(uint256 seeds)\nfunction unannounced()')
  const [to, other] = [`0x${'ab'.repeat(20)}`, `0x${'cd'.repeat(20)}`]
  const data = encodeFunctionData({ abi, functionName: 'plant', args: [7n] })
  const [shipped] = cardsOf(thread)
  const [step] = shipped.steps
  const card = { ...shipped, steps: [{ ...step, payload: { ...step.payload, to, data } }] }

  const used = abisUsed([card], { [to]: abi, [other]: abi })
  expect(used).toEqual({ abis: { [to]: [abi[0]] } })

  const saved = parseRecording(
    stringifyRecording({ ...swap, chains: [{ ...swap.chains[0], ...used }] }),
  )
  const { intents } = reviewCard(card, recordedSurroundings(saved, thread, card))
  expect(intents).toMatchObject([[{ kind: 'call', source: 'abi' }]])
})
