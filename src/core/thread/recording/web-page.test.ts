import { randomBytes } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fileNameOf } from './file-name.ts'
import { parseRecording, recordingFormat, recordingVersion } from './recording.ts'
import { recordingTextIn, toWebPage, unpackRecording } from './web-page.ts'

const shell = { head: '<style></style>', body: '<script>play()</script>' }
const recordingOf = ({ title = 'Swap', app = 'swap', text = 'Hello' }) => ({
  format: recordingFormat,
  version: recordingVersion,
  title,
  app,
  protocol: 'g3',
  recordedAt: 0,
  chains: [],
  frames: [{ ms: 0, events: [{ type: 'message', key: 'a', turnId: 't', sender: 'user', text }] }],
})
const reopen = async (page) => parseRecording(await recordingTextIn(page))

const pieces = [
  ...['</script>', '</title>', '<!--', '-->', '<script>', '"', '&lt;', '$&', "$'", '$`', '../'],
  ...['\u2028', '\ud800', '\udc00', '\0', '\r\n', '\u202e', '𠮷', 'aomi-playground-recording'],
]
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' })))
  .map((parts) => parts.join(''))

test('any text comes back whole from its page, and adds no markup to it', async () => {
  const tagsOf = (page) => page.match(/<[^<>]*>?|>/g)
  const usual = tagsOf(await toWebPage(recordingOf({}), shell))
  await fc.assert(
    fc.asyncProperty(fc.record({ title: hostile, app: hostile, text: hostile }), async (texts) => {
      const recording = recordingOf(texts)
      const page = await toWebPage(recording, shell)
      expect(tagsOf(page)).toEqual(usual)
      expect(page.isWellFormed()).toBe(true)
      expect(await reopen(page)).toEqual(recording)
      expect(fileNameOf(recording)).toMatch(/^[\p{L}\p{N}-]{1,50}$/u)
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('a long recording is compressed to fit, and one that cannot fit is refused', async () => {
  const rows = Array.from({ length: 150_000 }, (_, id) => ({ id, pool: 'USDC/WETH', fee: 3000 }))
  const long = recordingOf({ text: JSON.stringify(rows) })
  expect(long.frames[0].events[0].text.length).toBeGreaterThan(5_000_000)
  expect(await reopen(await toWebPage(long, shell))).toEqual(long)

  const noise = recordingOf({ text: randomBytes(2_400_000).toString('base64') })
  await expect(toWebPage(noise, shell)).rejects.toThrow(
    'This page would be 3.3 MB even when compressed, and it must be under 3 MB.',
  )
})

test('a page that a browser or an editor saved again still opens', async () => {
  const recording = recordingOf({})
  const page = (await toWebPage(recording, shell)).replace('H4sI', '\n  H4\nsI')
  const again = `\n<!-- saved from url=(0014)about:internet -->\n${page}`.replaceAll('\n', '\r\n')
  expect(await reopen(again)).toEqual(recording)
})

test('a page that is cut short, is another page, or unpacks past the limit says so', async () => {
  const page = await toWebPage(recordingOf({}), shell)
  for (const length of [0, 4, 41, 80]) {
    await expect(reopen(page.slice(0, page.indexOf('H4sI') + length))).rejects.toThrow(
      'The recording in this page is damaged or cut short.',
    )
  }
  await expect(reopen('<!doctype html><title>Home</title>')).rejects.toThrow(
    'This is a web page, but it holds no recording.',
  )
  await expect(
    unpackRecording(gzipSync(Buffer.alloc(51_000_000)).toString('base64')),
  ).rejects.toThrow('A recording can be at most 50 MB.')
})
