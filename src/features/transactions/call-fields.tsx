import { clsx } from 'clsx'
import { CircleCheck, CircleMinus, CircleX } from 'lucide-react'
import type { Hash } from 'viem'
import { formatAmount } from '#core/base/format.ts'
import type { Intent } from '#core/evm/decode/intent.ts'
import type { Wording } from '#core/evm/decode/wording.ts'
import type { StepResult } from '#core/thread/chain-simulation.ts'
import type { CallPayload } from '#core/thread/request.ts'
import { useShown } from '#state/shown.ts'
import { Address } from '#ui/address.tsx'
import { Amount } from '#ui/amount.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { useCardSetting } from './card-setting.ts'
import { HashLink } from './hash-link.tsx'
import { IntentDetails } from './intent-details.tsx'
import { RawData } from './raw-data.tsx'

function Simulated({ result: { status, gasUsed, reason } }: { result: StepResult }) {
  const { Icon, colour, words } = {
    passed: { Icon: CircleCheck, colour: 'text-good', words: 'Passed' },
    reverted: { Icon: CircleX, colour: 'text-bad', words: `Reverted: ${reason}` },
    skipped: { Icon: CircleMinus, colour: 'text-muted', words: 'Not run' },
  }[status]
  return (
    <span className={clsx('flex items-baseline gap-1.5', colour)}>
      <Icon className="mt-0.5 size-3.5 self-start" />
      <span>
        {words}
        {gasUsed !== undefined && (
          <span className="text-muted tabular-nums"> · {formatAmount(gasUsed)} gas</span>
        )}
      </span>
    </span>
  )
}

interface Props {
  call: CallPayload
  intents: Intent[]
  words: Wording
  result: StepResult | undefined
  hash: Hash | undefined
}

export function CallFields({ call, intents, words, result, hash }: Props) {
  const { PasteLink } = useCardSetting()
  const opaque = intents.find((intent) => intent.kind === 'unknown' || intent.kind === 'call')
  const { isPlain } = useShown()
  return (
    <>
      <Facts>
        <Fact name="To">
          <Address value={call.to} name={words.name(call.to)} />
        </Fact>
        {(call.value > 0n || !isPlain) && (
          <Fact name="Value">
            <Amount amount={call.value} {...words.units('native')} />
          </Fact>
        )}
        <IntentDetails intents={intents} words={words} target={call.to} />
        {result && (
          <Fact name="Simulated">
            <Simulated result={result} />
          </Fact>
        )}
        {hash && (
          <Fact name="Hash">
            <HashLink chainId={call.chainId} hash={hash} />
          </Fact>
        )}
      </Facts>
      {call.data !== '0x' && (
        <RawData
          // It closes once a descriptor has put it into words.
          key={opaque?.described?.source}
          label="Data"
          text={call.data}
          initiallyOpen={
            !isPlain && opaque?.kind === 'unknown' && !opaque.described && call.data.length < 2000
          }
        />
      )}
      {opaque?.kind === 'call' && opaque.source === 'trace' && (
        <p className="text-muted">The function's name is from the App, and it fits these bytes.</p>
      )}
      {PasteLink && <PasteLink payload={call} intents={intents} />}
    </>
  )
}
