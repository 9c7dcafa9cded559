import * as z from 'zod/mini'
import { persistedStore } from './persisted-store.ts'
import { navigate, route } from './route.ts'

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

/** A link's suggested prompt is filled in once, and never sent. */
export function takeLinkedPrompt(): void {
  const { prompt } = route.getState()
  if (!prompt) return
  if (!drafts.getState()[newThreadDraft]?.includes(prompt)) restoreDraft(newThreadDraft, prompt)
  navigate({ prompt: undefined, thread: undefined }, { replace: true })
}
