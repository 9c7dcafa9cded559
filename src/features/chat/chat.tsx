import type { ReactNode } from 'react'
import { useWorkspace } from '#state/workspace.ts'
import { Boundary } from '#ui/boundary.tsx'
import { Loading } from '#ui/empty.tsx'
import { useMarkdownOnIntent } from '#ui/markdown/markdown.tsx'
import { Composer } from './composer.tsx'
import { LinkNotice } from './link-notice.tsx'
import { LiveTranscript } from './live-transcript.tsx'
import { Welcome } from './welcome.tsx'

/** `notices` are what other features have to say just above the composer. */
export function Chat({ notices }: { notices: ReactNode }) {
  const { info, conversation } = useWorkspace()
  useMarkdownOnIntent()
  return (
    <>
      <Boundary resetOn={info?.id}>
        {!info ? (
          <Welcome />
        ) : conversation ? (
          <LiveTranscript key={info.id} info={info} />
        ) : (
          <Loading>Opening the thread</Loading>
        )}
      </Boundary>
      <div className="mx-auto w-full max-w-3xl shrink-0 space-y-2 px-3 pb-3 sm:px-6 sm:pb-4">
        {notices}
        <LinkNotice />
        <Composer />
      </div>
    </>
  )
}
