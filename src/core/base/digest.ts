import { keccak256, stringToBytes } from 'viem'
import { stringifyJson } from './json.ts'

/** A short, stable name for a value's content. */
export function digest(value: unknown): string {
  return keccak256(stringToBytes(stringifyJson(value))).slice(2, 34)
}
