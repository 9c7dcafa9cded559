import { Dialog } from '#ui/dialog.tsx'
import { shortcuts } from '#ui/shortcuts.ts'

const whileTyping = [
  { keys: ['Enter'], does: 'Send the message' },
  { keys: ['Shift + Enter'], does: 'Start a new line' },
  { keys: ['Escape'], does: 'Leave the message box' },
  { keys: ['Ctrl or ⌘ + Enter'], does: 'Run the open journey' },
]

export default function ShortcutsDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="Single keys work wherever you are not typing. None of them opens a wallet or leaves presenter mode."
      onClose={onClose}
    >
      <dl className="divide-y">
        {[...Object.values(shortcuts), ...whileTyping].map(({ keys, does }) => (
          <div key={does} className="flex items-center justify-between gap-4 py-1.5">
            <dt>{does}</dt>
            <dd className="flex gap-1">
              {keys.map((key) => (
                <kbd
                  key={key}
                  className="inline-block min-w-6 whitespace-nowrap rounded-md border bg-canvas px-1.5 py-0.5 text-center font-mono text-xs"
                >
                  {key}
                </kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  )
}
