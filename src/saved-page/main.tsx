import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { parseRecording } from '#core/thread/recording/recording.ts'
import { packedRecordingId, unpackRecording } from '#core/thread/recording/web-page.ts'
import { ErrorNotice } from '#ui/notice.tsx'
import { SavedPage } from './saved-page.tsx'
import '#ui/theme.css'

const root = createRoot(document.getElementById('root') ?? document.body)

unpackRecording(document.getElementById(packedRecordingId)?.textContent ?? '')
  .then(parseRecording)
  .then(
    (recording) =>
      root.render(
        <StrictMode>
          <SavedPage recording={recording} />
        </StrictMode>,
      ),
    (error) =>
      root.render(
        <main className="mx-auto max-w-md p-4">
          <ErrorNotice error={error} />
        </main>,
      ),
  )
