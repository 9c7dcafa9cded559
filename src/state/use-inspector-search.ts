import { useDeferredValue, useState } from 'react'
import { useStore } from 'zustand'
import { usePlayground } from './use-playground.ts'

/** A tab's search. A link to a row of the inspector clears it, since it might hide that row. */
export function useInspectorSearch() {
  const jumps = useStore(usePlayground().layout, (state) => state.jumps)
  const [last, setLast] = useState({ text: '', jumps })
  const typed = last.jumps === jumps ? last.text : ''
  return {
    search: useDeferredValue(typed.trim()),
    field: { value: typed, onChange: (text: string) => setLast({ text, jumps }) },
  }
}
