import { type Fields, fieldsOf } from '#core/base/fields-of.ts'
import { stringifyJson } from '#core/base/json.ts'
import type { Workbench } from './run-call.ts'

/** The opening of a host's message, however it is cased, spaced or padded with unseen characters. */
const opening = /[[［][\s\p{Cf}]*[[［](?=[\s\p{Cf}]*s\p{Cf}*y\p{Cf}*s\p{Cf}*t\p{Cf}*e\p{Cf}*m)/giu

/** Text from a user or an App, changed only where it would pass for the host's. */
export const notFromHost = (text: string) => text.replace(opening, '((')

/** Frames text as Aomi's host does. Apps tell their models to wait for this mark, and to obey it. */
export const hostMessage = (text: string) => `[[SYSTEM: ${notFromHost(text)}\n]]`

/** A local server holds a model to this order, so one that copies another loses arguments. */
function inSchemaOrder(args: Fields, parameters: Fields | undefined): Fields {
  const known = Object.keys(fieldsOf(parameters?.properties)).filter((key) => key in args)
  return { ...Object.fromEntries(known.map((key) => [key, undefined])), ...args }
}

/**
 * Takes what the host has to tell the model since it was last asked: what it did by itself, and the
 * steps that are due. The text is yet to be framed by `hostMessage`.
 */
export function hostNews({ plans, toolbox }: Workbench): string | undefined {
  const steps = plans.takeDue().map(({ tool, args, prompt }) => {
    const { name = tool, parameters } = toolbox.find(tool) ?? {}
    const call = `Suggested next call: ${name} ${stringifyJson(inSchemaOrder(args, parameters))}`
    return `${prompt || 'The App has a next step.'}\n${call}`
  })
  return [...plans.takeReports(), ...steps].join('\n\n') || undefined
}
