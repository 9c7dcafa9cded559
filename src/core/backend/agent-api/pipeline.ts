import { closest } from 'fastest-levenshtein'
import * as z from 'zod/mini'
import { hasCode, PlaygroundError } from '../../base/errors.ts'
import { fieldsOf } from '../../base/fields-of.ts'
import { parseIfText, stringifyJson, tryParseJson } from '../../base/json.ts'
import { readText } from '../../base/read-text.ts'
import { lenient, maybe } from '../../base/schemas.ts'
import type { AppTarget } from '../../thread/session.ts'
import { shortAppName } from '../apps.ts'
import type { ToolDescriptor, ToolRun, ToolRunRequest } from '../backend.ts'
import { readToolResult } from '../host-tools.ts'
import type { Http } from '../http.ts'
import { httpError, notAnApi } from '../http-error.ts'
import { readArguments } from '../tool-arguments.ts'

const maxPages = 20

/** Some backends put an answer inside `{result}`. */
function unwrap(answer: unknown): unknown {
  const fields = fieldsOf(answer)
  return Object.keys(fields).join() === 'result' ? fields.result : answer
}

const unwrapped = <Schema extends z.ZodMiniType>(schema: Schema) =>
  z.pipe(z.transform(unwrap), schema)

/** Only a path under the Pipeline is followed, so that a link cannot lead the token elsewhere. */
const hrefSchema = z.string().check(z.regex(/^\/v1\/pipeline([/?]|$)/))

const directorySchema = unwrapped(
  z.object({
    entries: z.array(z.object({ name: z.string(), href: hrefSchema })),
    next: maybe(hrefSchema),
  }),
)
const operationSchema = unwrapped(
  z.object({
    name: z.string(),
    description: lenient(z.string()),
    inputSchema: z.optional(z.unknown()),
  }),
)

const failureSchema = z.object({
  error: z.object({ code: z.literal('tool_failed'), message: z.string() }),
})

/** Each App's operations, as the last walk of a backend found them. */
export type Walks = Map<string | undefined, z.infer<typeof directorySchema>['entries']>

async function listDirectory(http: Http, href: string) {
  const entries: z.infer<typeof directorySchema>['entries'] = []
  let path: string | undefined = href
  for (let pages = 0; path && pages < maxPages; pages++) {
    const page: z.infer<typeof directorySchema> = await http.json({ path }, directorySchema)
    entries.push(...page.entries)
    path = page.next
  }
  return entries
}

/** Walks the Pipeline from its root, since the generations name its folders differently. */
async function listOperations(http: Http, app: AppTarget, walks: Walks) {
  const names = [app.name, shortAppName(app.name ?? '')]
  const folder = (await listDirectory(http, '/v1/pipeline')).find(
    ({ name }) => name === 'apps' || name === 'toolsets',
  )
  const entry =
    folder && (await listDirectory(http, folder.href)).find(({ name }) => names.includes(name))
  if (!entry) {
    throw new PlaygroundError('unsupported', "The backend does not list this App's tools.", {
      hint: "Check the App's name and key. Its plugin manifest lists them too.",
    })
  }
  const inside = await listDirectory(http, entry.href)
  const operations = inside.find(({ name }) => name === 'operations')
  const found = operations ? await listDirectory(http, operations.href) : inside
  walks.set(app.name, found)
  return found
}

export async function listTools(
  http: Http,
  app: AppTarget,
  walks: Walks,
): Promise<ToolDescriptor[]> {
  const tools = await listOperations(http, app, walks)
  return Promise.all(
    tools.map(async ({ href }) => {
      const { name, description, inputSchema } = await http.json({ path: href }, operationSchema)
      return { name, description, schema: inputSchema ? stringifyJson(inputSchema) : undefined }
    }),
  )
}

async function findOperation(http: Http, { app, name, signal }: ToolRunRequest, walks: Walks) {
  const describe = async ({ href }: { href: string }) => ({
    href,
    ...(await http.json({ path: href, signal }, operationSchema)),
  })
  const known = walks.get(app.name)?.find((operation) => operation.name === name)
  try {
    if (known) return await describe(known)
  } catch (error) {
    if (!hasCode(error, 'no-route', 'app-unknown')) throw error
  }
  const operations = await listOperations(http, app, walks)
  const found = operations.find((operation) => operation.name === name)
  if (found) return describe(found)
  const names = operations.map((operation) => operation.name)
  throw new PlaygroundError('bad-input', `The backend lists no tool named ${name} for this App.`, {
    hint: names.length > 0 ? `The nearest is ${closest(name, names)}.` : 'It lists none at all.',
  })
}

/** As in Aomi's own client, a `topic` that was left out is the tool's name. */
function withTopic(args: string, name: string, schema: unknown): string {
  const given = Object.keys(readArguments(args))
  if (!fieldsOf(fieldsOf(schema).properties).topic || given.includes('topic')) return args
  return args.replace('{', () => `{"topic":${JSON.stringify(name)}${given.length > 0 ? ',' : ''}`)
}

export async function runTool(
  http: Http,
  request: ToolRunRequest,
  { sendsAppId, walks }: { sendsAppId: boolean; walks: Walks },
): Promise<ToolRun> {
  const { app, name, args, wallet, signal } = request
  const { href, inputSchema } = await findOperation(http, request, walks)
  const [path = href, search] = href.split('?')
  const startedAt = performance.now()
  const response = await http.open({
    method: 'POST',
    path,
    query: {
      application_id: sendsAppId ? app.id : undefined,
      wallet,
      ...Object.fromEntries(new URLSearchParams(search)),
    },
    headers: { 'Idempotency-Key': crypto.randomUUID() },
    bodyText: withTopic(args, name, inputSchema),
    expects: 422,
    signal,
    timeoutMs: Infinity,
  })
  const text = await readText(response)
  const durationMs = Math.round(performance.now() - startedAt)
  const parsed = tryParseJson(text)
  if (!response.ok) {
    const failure = failureSchema.safeParse(parsed).data
    if (!failure) throw httpError(response, text)
    return { result: undefined, error: failure.error.message, routes: undefined, durationMs }
  }
  if (text && parsed === undefined) throw notAnApi()
  const inner = unwrap(parsed)
  const { revert, error = revert, routes } = readToolResult(name, parseIfText(inner) ?? inner)
  // A tool's own `{result}` looks the same as an envelope, so the text is shown whole.
  return { result: text || undefined, error, routes, durationMs }
}
