import { readFileSync } from 'node:fs'
import { parse } from 'dotenv'
import { decodeFile } from '#core/base/decode-file.ts'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'

function read(file: string) {
  try {
    return readFileSync(file)
  } catch (cause) {
    throw new PlaygroundError('bad-input', `"${file}" cannot be read.`, {
      hint: 'Give --env-file a file of NAME=value lines.',
      detail: messageOf(cause),
    })
  }
}

/** A variable that is already set wins over the file, as it does for Node and for Aomi's runner. */
export function loadEnvFile(file: string): void {
  for (const [name, value] of Object.entries(parse(decodeFile(read(file), file)))) {
    process.env[name] ??= value
  }
}
