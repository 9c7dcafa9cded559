import { useMutation } from '@tanstack/react-query'
import { useEffect } from 'react'
import { PlaygroundError } from '#core/base/errors.ts'
import { fileNameOf } from '#core/thread/recording/file-name.ts'
import type { Recording } from '#core/thread/recording/recording.ts'
import { toWebPage } from '#core/thread/recording/web-page.ts'
import { usePlayground } from '#state/use-playground.ts'
import { download } from '#ui/download.ts'

const loadShell = () => import('virtual:page-shell')

async function savePage(recording: Recording): Promise<void> {
  const shell = await loadShell().catch((cause) => {
    throw new PlaygroundError('unreachable', 'The player for the page could not be loaded.', {
      hint: 'The playground was stopped or updated. Once it is running, reload the page.',
      cause,
    })
  })
  download(`${fileNameOf(recording)}.html`, await toWebPage(recording, shell.default), 'text/html')
}

/** Fetches the player as soon as saving is on offer, so that it works once the server has stopped. */
export function useSavePage() {
  const { connections } = usePlayground()
  useEffect(() => void loadShell().catch(() => undefined), [])
  return useMutation({
    // An opened recording was redacted by whoever made it, who did not know this browser's secrets.
    mutationFn: (recording: Recording) => savePage(connections.redact(recording)),
  })
}
