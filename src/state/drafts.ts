import * as z from 'zod/mini'
import { persistedStore } from './persisted-store.ts'

export const draftsSchema = z.record(z.string(), z.string())

/** Unsent text, by thread id. */
export const drafts = persistedStore('drafts', draftsSchema, {})

/** The key of the draft that will start a new thread. */
export const newThreadDraft = 'new'

export function setDraft(key: string, text: string): void {
  const { [key]: _, ...others } = drafts.getState()
  drafts.setState(text ? { ...others, [key]: text } : others, true)
}

/** Puts text back in front of whatever has been typed since. */
export function restoreDraft(key: string, text: string): void {
  const typed = drafts.getState()[key]
  setDraft(key, typed && typed.trim() !== text.trim() ? `${text}\n\n${typed}` : text)
}
