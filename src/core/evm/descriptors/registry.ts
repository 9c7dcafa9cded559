import type { Descriptor, DescriptorResolver } from '@ethereum-sourcify/clear-signing'
import * as z from 'zod/mini'
import { readPieces } from '../../base/read-text.ts'
import { maxDescriptorLength, parseDescriptor } from './parse-descriptor.ts'

export interface RegistryAccess {
  fetch: typeof fetch
  /** Files by URL, for longer than this process. */
  kept?: {
    get(url: string): Promise<string | undefined>
    put(url: string, text: string): Promise<unknown>
  }
}

const fileTimeoutMs = 20_000
const callIndexSchema = z.record(z.string(), z.string())
const messageIndexSchema = z.record(
  z.string(),
  z.record(
    z.string(),
    z.array(z.object({ path: z.string(), encodeTypeHashes: z.array(z.string()) })),
  ),
)

/** Only a URL that names a commit is sure to hold the same file tomorrow. */
const namesCommit = /\/[0-9a-f]{40}\//

const filesRead = new WeakMap<RegistryAccess, Map<string, Promise<unknown>>>()

async function download({ fetch }: RegistryAccess, url: string): Promise<string> {
  const { ok, status, body } = await fetch(url, {
    credentials: 'omit',
    referrerPolicy: 'no-referrer',
    redirect: 'error',
    signal: AbortSignal.timeout(fileTimeoutMs),
  })
  if (!ok || !body) throw new Error(`The registry answered ${status}.`)
  let text = ''
  for await (const piece of readPieces(body)) {
    text += piece
    if (text.length > maxDescriptorLength) throw new Error('The file is too large.')
  }
  return text
}

/** A file is asked for once. One that fails, or does not parse, is not kept. */
function readFile<File>(access: RegistryAccess, url: string, parse: (text: string) => File) {
  const files = filesRead.get(access) ?? new Map<string, Promise<unknown>>()
  filesRead.set(access, files)
  async function read() {
    const kept = namesCommit.test(url) ? access.kept : undefined
    const held = await kept?.get(url).catch(() => undefined)
    const text = held ?? (await download(access, url))
    const file = parse(text)
    if (held === undefined) await kept?.put(url, text).catch(() => undefined)
    return file
  }
  const reading = files.get(url) ?? read()
  files.set(url, reading)
  reading.catch(() => files.delete(url))
  return reading as Promise<File>
}

/** Look-ups happen here, in a whole index, so a request names a file and never an address of the user's. */
export async function openRegistry(
  access: RegistryAccess,
  base: string,
  kind: 'call' | 'typed-data',
): Promise<DescriptorResolver> {
  const index = <Index>(name: string, schema: z.ZodMiniType<Index>) =>
    readFile(access, base + name, (text) => schema.parse(JSON.parse(text)))
  return {
    index: {
      calldataIndex: kind === 'call' ? await index('index.calldata.json', callIndexSchema) : {},
      typedDataIndex: kind === 'call' ? {} : await index('index.eip712.json', messageIndexSchema),
    },
    async fetchDescriptor(path): Promise<Descriptor> {
      const { href } = new URL(path, base)
      if (!href.startsWith(base)) throw new Error('The index points outside the registry.')
      return readFile(access, href, parseDescriptor)
    },
  }
}
