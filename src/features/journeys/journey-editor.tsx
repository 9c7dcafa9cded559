import type { ComponentProps } from 'react'
import { journeyJsonSchema } from '#core/journeys/journey-schema.ts'
import JsonEditor from '#ui/json-editor.tsx'

const schema = journeyJsonSchema()

export default function JourneyEditor(
  props: Pick<ComponentProps<typeof JsonEditor>, 'ref' | 'text' | 'onChange'>,
) {
  return <JsonEditor label="Journey" schema={schema} {...props} />
}
