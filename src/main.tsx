import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { readLocalServices } from '#state/connections/sandbox-fetch.ts'
import { createPlayground } from '#state/create-playground.ts'
import { App } from './app/app.tsx'
import './ui/theme.css'

async function start() {
  const playground = await createPlayground({
    storage: {
      databaseName: 'aomi-playground',
      localStorage: () => localStorage,
      sessionStorage: () => sessionStorage,
    },
    locks: navigator.locks,
    channel: (name) => new BroadcastChannel(name),
    fetch: (input, init) => fetch(input, init),
    localServices: await readLocalServices(fetch),
    page: window,
  })
  createRoot(document.getElementById('root') ?? document.body).render(
    <StrictMode>
      <App playground={playground} />
    </StrictMode>,
  )
}

// Elsewhere, public/check-address.js has said what to do.
if (isSecureContext) void start()
