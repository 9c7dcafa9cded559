import { clsx } from 'clsx'
import { FileUp } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { Button } from './button.tsx'

interface Props {
  label: string
  accept: string
  children: ReactNode
  onFile(file: File): void
}

/** Takes a file that is dropped, picked or pasted. Pasted text becomes a file, and is never shown. */
export function FileDrop({ label, accept, children, onFile }: Props) {
  const picker = useRef<HTMLInputElement>(null)
  const [isOver, setOver] = useState(false)
  function take(transfer: DataTransfer) {
    const text = transfer.getData('text/plain')
    const file = transfer.files[0] ?? (text && new File([text], 'Pasted text'))
    if (file) onFile(file)
  }
  return (
    <fieldset
      aria-label={label}
      className={clsx(
        'grid min-w-0 gap-2 rounded-xl border border-dashed p-3',
        isOver && 'border-accent bg-accent-soft',
      )}
      onDragOver={(event) => {
        event.preventDefault()
        setOver(true)
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault()
        setOver(false)
        take(event.dataTransfer)
      }}
      onPaste={(event) => {
        event.preventDefault()
        take(event.clipboardData)
      }}
    >
      <p className="text-muted">{children}</p>
      <div className="flex gap-2">
        <Button icon={FileUp} onClick={() => picker.current?.click()}>
          Choose file
        </Button>
        <input
          aria-label="Paste its text"
          placeholder="or paste its text here"
          className="control"
          value=""
          onChange={() => {}}
        />
      </div>
      <input
        ref={picker}
        type="file"
        accept={accept}
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0])
          // The same file may be picked again once it is fixed.
          target.value = ''
        }}
      />
    </fieldset>
  )
}
