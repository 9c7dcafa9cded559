import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { nameBrowserBlocks } from '#core/backend/diagnose/name-browser-blocks.ts'
import { readLocalServices } from '#state/connections/sandbox-fetch.ts'
import { createPlayground } from '#state/create-playground.ts'
import { App } from './app/app.tsx'
import './ui/theme.css'

async function start(root: HTMLElement) {
  const playground = await createPlayground({
    storage: {
      databaseName: 'aomi-playground',
      localStorage: () => localStorage,
      sessionStorage: () => sessionStorage,
    },
    locks: navigator.locks,
    channel: (name) => new BroadcastChannel(name),
    fetch: nameBrowserBlocks((input, init) => fetch(input, init), {
      pageOrigin: location.origin,
      userAgent: navigator.userAgent,
    }),
    localServices: await readLocalServices(fetch),
    page: window,
  })
  createRoot(root).render(
    <StrictMode>
      <App playground={playground} />
    </StrictMode>,
  )
}

// Where the page cannot run, public/check-browser.js has put the reason in the root's place.
const root = document.getElementById('root')
if (root) void start(root)
