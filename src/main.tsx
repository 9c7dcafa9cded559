import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { watchCommits } from '#state/commits.ts'
import { takeLinkedPrompt } from '#state/drafts.ts'
import { loadThreads } from '#state/threads.ts'
import { App } from './app/app.tsx'
import './ui/theme.css'

// Elsewhere, public/check-address.js has said what to do.
if (isSecureContext) {
  void loadThreads().then(() => {
    void watchCommits()
    takeLinkedPrompt()
    createRoot(document.getElementById('root') ?? document.body).render(
      <StrictMode>
        <App />
      </StrictMode>,
    )
  })
}
