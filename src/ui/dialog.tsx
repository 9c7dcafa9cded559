import { clsx } from 'clsx'
import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { IconButton } from './button.tsx'

const sizes = {
  // Smaller and lower, so that over another dialog it reads as one of its own.
  question: 'top-[22dvh] max-h-[70dvh] w-[calc(100vw-3.5rem)] max-w-sm',
  form: 'top-[8dvh] max-h-[84dvh] w-[calc(100vw-1.5rem)] max-w-lg',
  table: 'top-[8dvh] max-h-[84dvh] w-[calc(100vw-1.5rem)] max-w-4xl',
}

interface Props {
  title: string
  description: string
  size?: keyof typeof sizes
  onClose(): void
  /** Places the focus if the dialog has removed the control that opened it. */
  onOpenerGone?(): void
  children: ReactNode
}

export function Dialog({
  title,
  description,
  size = 'form',
  onClose,
  onOpenerGone,
  children,
}: Props) {
  // Radix returns focus only to a trigger of its own, and ours are opened from several places.
  const [opener] = useState(document.activeElement)
  const [typedIn] = useState(() => new Set<HTMLInputElement>())
  const holdsTypedText = () => [...typedIn].some((field) => field.isConnected && field.value)
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay
          className="fixed inset-0 z-50 bg-scrim"
          // The caret stays where it was.
          onMouseDown={(event) => event.preventDefault()}
        />
        <Radix.Content
          // Only text makes an InputEvent. A tick or a choice makes a plain one.
          onInput={({ nativeEvent, target }) =>
            nativeEvent instanceof InputEvent && typedIn.add(target as HTMLInputElement)
          }
          // A click beside it may be a slip. Escape and Close are meant.
          onInteractOutside={(event) => holdsTypedText() && event.preventDefault()}
          onCloseAutoFocus={() =>
            opener instanceof HTMLElement && opener.isConnected ? opener.focus() : onOpenerGone?.()
          }
          className={clsx(
            'fixed left-1/2 z-50 -translate-x-1/2 overflow-y-auto rounded-2xl border bg-surface p-5 shadow-2xl outline-none',
            sizes[size],
          )}
        >
          <Radix.Title className="pr-8 font-semibold text-base">{title}</Radix.Title>
          <Radix.Description className="mt-0.5 pr-8 text-muted">{description}</Radix.Description>
          <div className="mt-4 space-y-4">{children}</div>
          <Radix.Close asChild>
            <IconButton label="Close" icon={X} className="absolute top-3 right-3" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}
