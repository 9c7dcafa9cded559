import type { ComponentProps } from 'react'
import { useStore } from 'zustand'
import type { UrlState } from './url-state.ts'
import { usePlayground } from './use-playground.ts'

/** A real link, so that it opens in a new tab too. A plain click stays in the page. */
export function PageLink({ to, ...rest }: ComponentProps<'a'> & { to: UrlState }) {
  const { urlState, hrefFor, navigate, layout } = usePlayground()
  const href = useStore(urlState, (current) => hrefFor(to, current))
  return (
    <a
      {...rest}
      href={href}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return
        event.preventDefault()
        navigate(to)
        layout.setState({ pane: 'chat' })
      }}
    />
  )
}
