import * as z from 'zod/mini'
import { PlaygroundError } from '../../errors.ts'
import { stringifyJson } from '../../json.ts'
import { lenient, maybe } from '../../schemas.ts'
import { type AppTarget, shortAppName } from '../apps.ts'
import type { ToolDescriptor } from '../backend.ts'
import type { Http } from '../http.ts'

const maxPages = 20

/** Only a path under the Pipeline is followed, so that a link cannot lead the token elsewhere. */
const hrefSchema = z.string().check(z.regex(/^\/v1\/pipeline([/?]|$)/))

const directorySchema = z.object({
  entries: z.array(z.object({ name: z.string(), href: hrefSchema })),
  next: maybe(hrefSchema),
})
const operationSchema = z.object({
  name: z.string(),
  description: lenient(z.string()),
  inputSchema: z.optional(z.unknown()),
})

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
export async function listTools(http: Http, app: AppTarget): Promise<ToolDescriptor[]> {
  const names = [app.name, shortAppName(app.name ?? '')]
  const folder = (await listDirectory(http, '/v1/pipeline')).find(
    ({ name }) => name === 'apps' || name === 'toolsets',
  )
  const entry =
    folder && (await listDirectory(http, folder.href)).find(({ name }) => names.includes(name))
  if (!entry) {
    throw new PlaygroundError('unsupported', "The backend does not list this App's tools.", {
      hint: "Drop in the App's plugin manifest to see them.",
    })
  }
  const inside = await listDirectory(http, entry.href)
  const operations = inside.find(({ name }) => name === 'operations')
  const tools = operations ? await listDirectory(http, operations.href) : inside
  return Promise.all(
    tools.map(async ({ href }) => {
      const { name, description, inputSchema } = await http.json({ path: href }, operationSchema)
      return { name, description, schema: inputSchema ? stringifyJson(inputSchema) : undefined }
    }),
  )
}
