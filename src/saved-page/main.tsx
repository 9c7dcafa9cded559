import { StrictMode } from 'react'
import { createRoot, type Root } from 'react-dom/client'
import { parseRecording } from '#core/thread/recording/recording.ts'
import { packedRecordingId, unpackRecording } from '#core/thread/recording/web-page.ts'
import { ErrorNotice } from '#ui/notice.tsx'
import { SavedPage } from './saved-page.tsx'
import './fill-ins.ts'
import '#ui/theme.css'

async function play(root: Root) {
  try {
    const packed = document.getElementById(packedRecordingId)?.textContent ?? ''
    const recording = parseRecording(await unpackRecording(packed))
    root.render(
      <StrictMode>
        <SavedPage recording={recording} />
      </StrictMode>,
    )
  } catch (error) {
    root.render(
      <main className="mx-auto max-w-md p-4">
        <ErrorNotice error={error} />
      </main>,
    )
  }
}

// In a browser that is too old, the shell's own check has put a sentence in the root's place.
const root = document.getElementById('root')
if (root) void play(createRoot(root))
