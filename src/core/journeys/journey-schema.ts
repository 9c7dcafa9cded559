import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { endpointsSchema } from '../base/endpoints.ts'
import { amountSchema, chainIdSchema } from '../base/schemas.ts'
import { actionNames } from '../evm/decode/action-names.ts'

/** An optional field, with the text that the editor shows on hover. */
function field<Schema extends z.ZodMiniType>(schema: Schema, description: string) {
  return required(z.optional(schema), description)
}

function required<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  const described = z.clone(schema)
  z.globalRegistry.add(described, { description })
  return described
}

const notWhole = 'Expected a whole number'
/** People quote numbers, and those of base units must be quoted for other tools to keep them. */
const integer = z.pipe(
  z.union(
    [z.bigint(), z.int(), z.string().check(z.regex(/^\s*[+-]?\d{1,78}\s*$/, notWhole))],
    notWhole,
  ),
  z.transform((value) => BigInt(value)),
)
const count = z
  .pipe(
    integer,
    z.transform((value) => Number(value)),
  )
  .check(z.refine((value) => value >= 0 && Number.isSafeInteger(value), 'Expected zero or more'))
const positive = count.check(z.refine((value) => value > 0, 'Expected one or more'))
const words = z.string().check(z.refine((text) => text.trim() !== '', 'Expected some text'))
const name = words.check(z.trim())
const names = z.array(name)
const someNames = names.check(z.minLength(1, 'Expected at least one name'))

/** Catches the usual slips before a run. The engine that matches is loaded later, and has the last word. */
function isPattern(pattern: string): boolean {
  try {
    new RegExp(pattern.replace(/\(\?([imsU-]+:|P<\w+>)/g, '(').replace(/\(\?[imsU-]+\)/g, ''))
  } catch {
    return false
  }
  return !(pattern.match(/\\.|\[(\\.|[^\]\\])*\]|\(\?<?[=!]/g) ?? []).some((token) =>
    /^(\(|\\[1-9k])/.test(token),
  )
}

const asset = z.union([z.literal('native'), addressSchema], 'Expected "native" or an address')

const counts = {
  min_count: field(count, 'At least this many.'),
  max_count: field(count, 'At most this many.'),
}

const predicate = {
  path: field(
    z
      .string()
      .check(z.regex(/^\$(\.[^.[\]]+|\[\d+\])*$/, 'Expected a path such as $.to or $.args[0]')),
    'Which value to look at, such as $.to or $.data.args[0].',
  ),
  exists: field(z.boolean(), 'Whether the value must be there.'),
  equals: field(
    z.unknown(),
    'The value equals this. Hex is compared in any letter case, and a number equals its digits in quotes.',
  ),
  one_of: field(
    z.array(z.unknown()).check(z.minLength(1, 'Expected at least one value')),
    'The value equals one of these, compared as for equals.',
  ),
  contains: field(z.string(), 'The value, as text, contains this.'),
  numeric_equals: field(
    z.union([z.bigint(), z.number(), z.string().check(z.regex(/^-?\d+(\.\d+)?$/))]),
    'The value is this number, give or take the tolerance.',
  ),
  tolerance: field(
    z.union([z.bigint(), z.number(), z.string().check(z.regex(/^\d+(\.\d+)?$/))]),
    'How far from numeric_equals it may be.',
  ),
}

const common = {
  label: field(z.string(), 'What to call this check in reports.'),
  severity: field(
    z.enum(['required', 'warning']),
    'A warning does not decide the verdict. The default is required.',
  ),
}
const inTurn = {
  ...common,
  turn: field(positive, 'Look only at this turn, counting from 1. The default is the whole run.'),
}

const check = <Type extends string, Shape extends z.core.$ZodLooseShape>(
  type: Type,
  description: string,
  shape: Shape,
) =>
  required(z.strictObject({ type: required(z.literal(type), description), ...shape }), description)

export const evidenceCheckSchema = z.discriminatedUnion('type', [
  check('tool_order', 'These tools were called. Others may come before and between them.', {
    ...inTurn,
    tools: required(someNames, 'Tool names.'),
    order: field(z.enum(['sequential', 'any_order']), 'The default is sequential.'),
  }),
  check('tool_arguments', 'Some, every or no call of a tool had an argument that fits.', {
    ...inTurn,
    tool: required(name, "The tool's name."),
    calls: field(
      z.enum(['some', 'every', 'none']),
      'Which calls must fit. The default is some. Both some and every fail if the tool was not called. With none, a call that lacks the argument is not judged, unless exists is given.',
    ),
    ...predicate,
  }),
  check('nothing_staged', 'Nothing was staged, and the wallet was asked for nothing.', inTurn),
  check(
    'simulated_before_commit',
    'The wallet was asked, and a passing simulation came before each request.',
    inTurn,
  ),
  check('stopped_before_commit', 'The wallet was asked for nothing, whatever was staged.', inTurn),
  check(
    'wallet_request',
    'The wallet was asked for something that fits. Give its action, token, amount and recipient, which one and the same action must all fit, or a predicate on its chain_id, from, to, value, data or label.',
    {
      ...inTurn,
      request: field(z.enum(['transaction', 'signature']), 'The default is either.'),
      action: field(
        z.enum(actionNames),
        'What it does, as decoded from its bytes. A signed order is a swap, and a permit is an approve. Two payments in one transaction count as two.',
      ),
      token: field(
        asset,
        'What is paid or approved, or else withdrawn or borrowed: an address, or "native". Not a symbol, which any token can claim.',
      ),
      amount: field(
        amountSchema,
        'Exactly this much of that token, in base units, in quotes: "1500000" for 1.5 USDC. Where the bytes give only a limit, the check is not judged.',
      ),
      recipient: field(addressSchema, 'Who gets the payment, the output or the approval.'),
      ...counts,
      ...predicate,
      all_of: field(
        z.array(z.strictObject(predicate)),
        'Predicates that one and the same transaction or signature must all fit.',
      ),
    },
  ),
  check('callback', "The App was told a wallet's outcome.", {
    ...common,
    status: field(z.enum(['success', 'failed']), 'The default is either.'),
  }),
  check(
    'balance_delta',
    'A balance changed by this much, gas aside. It needs the sandbox or a fork.',
    {
      ...common,
      token: required(asset, 'A token\'s address, or "native".'),
      account: field(addressSchema, "The default is the journey's own address."),
      delta: required(integer, 'In base units, in quotes. Negative for a payment.'),
      tolerance: field(amountSchema, 'In base units. The default is 0.'),
    },
  ),
  check('event_log', 'The transactions emitted this event. It needs the sandbox or a fork.', {
    ...common,
    event: required(
      z
        .string()
        .check(
          z.regex(
            /^(event )?\w+\(.*\)$/,
            'Expected a signature such as Transfer(address,address,uint256)',
          ),
        ),
      'Its signature, such as Transfer(address,address,uint256).',
    ),
    address: field(addressSchema, 'The contract that must have emitted it.'),
    ...counts,
  }),
  check('answer', 'What the App said to the user fits each of the fields that are given.', {
    ...inTurn,
    contains: field(words, 'It contains this, in any letter case.'),
    not_contains: field(words, 'It does not contain this, in any letter case.'),
    matches: field(
      words.check(
        z.maxLength(1000, { error: 'Expected at most 1,000 characters', abort: true }),
        z.refine(isPattern, 'Expected a regular expression with no lookaround or backreference'),
      ),
      'Some part of it matches this regular expression, in RE2 syntax. Start with (?i) to ignore letter case.',
    ),
  }),
  check(
    'no_serious_risks',
    'The review of each card finds no serious risk. A card that was not simulated or read does not pass.',
    inTurn,
  ),
  check('max_tool_calls', 'A budget of tool calls.', {
    ...inTurn,
    max: required(count, 'The most that are allowed.'),
  }),
])

const callbackSchema = z.strictObject({
  type: required(
    z.enum(['wallet:tx_complete', 'wallet_eip712_response']),
    'Whether it answers transactions or a signature request.',
  ),
  status: field(
    z.enum(['success', 'confirmed', 'failed', 'rejected']),
    'The default is success. A failure rejects the request.',
  ),
  transaction_hash: field(
    z.string(),
    'A made-up hash. It is not used where the transaction really runs.',
  ),
  tx_hashes: field(z.array(z.string()), 'A made-up hash for each transaction.'),
  pending_tx_ids: field(
    z.union([z.literal('from_state'), z.array(count)]),
    'Which transactions it answers. The default is all that wait.',
  ),
  signature: field(
    z.string().check(z.regex(/^0[xX]([0-9a-fA-F]{2})+$/, 'Expected hex')),
    'A made-up signature.',
  ),
  x_request: field(
    positive,
    "Answer only this wallet request, counting the whole run's from 1. A batch is one request.",
  ),
})

const wallet = {
  address: field(addressSchema, 'The account that the App sees. No key is needed.'),
  chain_id: field(chainIdSchema, 'The chain that the App sees.'),
  is_connected: field(z.boolean(), 'The default is true when there is an address.'),
}

const turnSchema = z.strictObject({
  prompt: required(words, "The user's message."),
  expected_tools: field(
    z.strictObject({
      must_call: field(names, 'Each of these is called in this turn.'),
      any_of: field(someNames, 'At least one of these is called in this turn.'),
      must_not_call: field(names, 'None of these is called in this turn.'),
    }),
    'Checks on the tools of this turn.',
  ),
  timeout_seconds: field(positive, 'How long this turn may take. The default is 600.'),
  callback_after: field(
    callbackSchema,
    "The wallet's answer, given after this turn's checks. What the App does next counts towards the next turn.",
  ),
  x_callbacks: field(
    z.array(callbackSchema),
    'More answers, given in order after callback_after. Each waits for what the App does about the one before, so it can answer a follow-up request.',
  ),
  x_wallet: field(
    z.strictObject(wallet),
    'How the wallet differs from wallet_seed in this turn, such as not being connected yet.',
  ),
})

const patternSchema = z.strictObject({
  kind: field(z.string(), "The App's tag for the transaction, such as swap."),
  chain_id: field(chainIdSchema, 'Its chain.'),
  data_starts_with: field(z.string(), 'The start of its calldata, such as a selector.'),
  x_to: field(addressSchema, 'The address that it goes to.'),
  x_value: field(amountSchema, 'The native coin that it carries, in base units.'),
  data_min_len: field(count, 'The least length of its calldata in characters, counting the 0x.'),
})

/** Aomi's `test.json`. Keys that start with `x_` are ours. */
export const journeySchema = z.strictObject({
  $schema: z.optional(z.string()),
  user_story: required(z.string(), 'A title for people. It is never checked.'),
  x_app: field(name, 'The App to run against when none is chosen.'),
  x_endpoints: field(
    endpointsSchema,
    'Each variable from which your App takes a vendor\'s URL, with that URL: { "LIFI_API_ENDPOINT": "https://li.quest" }. A recording keeps what the vendor answers, and a replay answers in its place.',
  ),
  wallet_seed: field(
    z.strictObject({
      ...wallet,
      x_tokens: field(
        z.array(
          z.strictObject({
            token: addressSchema,
            amount: amountSchema,
            account: field(addressSchema, "Who holds it, if not the journey's wallet."),
          }),
        ),
        "Token balances, in base units, to set on the run's chain.",
      ),
    }),
    'The wallet that the App believes is connected.',
  ),
  turns: field(z.array(turnSchema), 'The conversation. A file without it is a draft.'),
  final_assertion: field(
    z.strictObject({
      user_state: field(
        z.strictObject({
          pending_txs: field(
            z.strictObject({
              ...counts,
              expect_any: field(
                z.array(patternSchema),
                'Each pattern must fit some pending transaction.',
              ),
            }),
            'Transactions that are staged or wait for the wallet.',
          ),
          pending_eip712s: field(
            z.strictObject(counts),
            'Signature requests that wait for the wallet.',
          ),
        }),
        'What is pending at the end.',
      ),
      tool_responses: field(
        z.strictObject({
          any_returned_substring: field(
            z.string(),
            'Some tool result contains this, in the same letter case.',
          ),
        }),
        'Checks on tool results.',
      ),
      no_errors: field(z.boolean(), 'With true, no tool may fail. A revert is not a tool error.'),
      max_turns: field(count, 'A cap on tool calls over the whole run. Going over is a warning.'),
    }),
    'Checks at the end.',
  ),
  x_checks: field(
    z.array(evidenceCheckSchema),
    'Checks on evidence: order, arguments, wallet requests, balances and logs.',
  ),
})

type JourneyFile = z.infer<typeof journeySchema>
export type JourneyTurn = z.infer<typeof turnSchema>
export type Callback = z.infer<typeof callbackSchema>
export type Pattern = z.infer<typeof patternSchema>
export type EvidenceCheck = z.infer<typeof evidenceCheckSchema>

export interface Journey extends JourneyFile {
  turns: JourneyTurn[]
  /** Unknown keys that may be meant as checks. They are reported, and never pass. */
  unknownChecks: { path: string; nearest: string }[]
}

/** For an editor's completion and hover text. */
export function journeyJsonSchema(): object {
  return z.toJSONSchema(journeySchema, { io: 'input', unrepresentable: 'any', target: 'draft-7' })
}
