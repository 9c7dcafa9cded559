import { basename } from 'node:path'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { largestAnswerMb, ProcessError } from './start-process.ts'
import { TimeoutError } from './within.ts'

const checkStartUp = 'Check what the App does in its Default implementation, and what it printed.'
const buildHere = "Give --plugin the crate's folder, to build it here."

export function explainLoadFailure(
  error: unknown,
  { path, limitMs, panic }: { path: string; limitMs: number; panic: string | undefined },
): PlaygroundError {
  const file = basename(path)
  const words = messageOf(error)
  const machine = `${process.platform} ${process.arch}`
  const explain = (message: string, hint: string, detail?: string) =>
    new PlaygroundError('bad-input', message, {
      hint,
      detail: panic ? `It ${panic}` : detail,
      cause: error,
    })

  if (error instanceof TimeoutError) {
    return explain(`${file} did not finish loading within ${limitMs / 1000} s.`, checkStartUp)
  }
  const fault = error instanceof ProcessError ? error.fault : undefined
  switch (fault) {
    case 'ended':
      return explain(`${file} crashed (${words}) while it was loading.`, checkStartUp)
    case 'create':
      return explain(`${file} could not create its App.`, checkStartUp, words)
    case 'size':
      return explain(
        `The manifest of ${file} is over ${largestAnswerMb} MB.`,
        'Shorten its preamble and skills.',
      )
    case 'koffi':
      return explain(
        `Plugins need koffi, which is missing or does not run here (${machine}).`,
        'Reinstall the playground with its optional dependencies.',
        words,
      )
    case 'library':
      // glibc calls a library of another architecture missing, which would only mislead.
      if (words.includes('library: cannot open shared object file: No such file')) {
        return explain(`${file} is built for another architecture than ${machine}.`, buildHere)
      }
      return explain(
        `${file} is not a library that this machine (${machine}) can load.`,
        `It may be built for another system or architecture. ${buildHere}`,
        words,
      )
    case 'ffi':
      return explain(
        `${file} speaks version ${words} of Aomi's plugin interface, and the playground speaks version 1.`,
        'Build it with an aomi-sdk from 0.1.15 to 7.',
      )
    case undefined:
      return explain(
        `${file} could not be loaded.`,
        'Check that the temporary folder has room and can be written to.',
        words,
      )
    default:
      return explain(
        `${file} lacks the symbol ${fault}, which every Aomi plugin has.`,
        "Declare the App with aomi-sdk's dyn_aomi_app! in lib.rs, and build it again.",
      )
  }
}
