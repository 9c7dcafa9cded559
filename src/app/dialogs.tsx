import { lazy } from 'react'
import { useStore } from 'zustand'
import ConnectionDialog from '#features/connection/connection-dialog.tsx'
import WalletDialog from '#features/wallet/wallet-dialog.tsx'
import { usePlayground } from '#state/use-playground.ts'
import { DialogBoundary } from '#ui/boundary.tsx'

const dialogs = {
  connection: ConnectionDialog,
  check: lazy(() => import('#features/connection/check-dialog.tsx')),
  wallet: WalletDialog,
  data: lazy(() => import('#features/storage/data-dialog.tsx')),
  shortcuts: lazy(() => import('./shortcuts-dialog.tsx')),
  smoke: lazy(() => import('#features/smoke/smoke-dialog.tsx')),
  chains: lazy(() => import('#features/wallet/chains-dialog.tsx')),
}

export function Dialogs() {
  const { layout, openDialog } = usePlayground()
  const open = useStore(layout, ({ dialog }) => dialog)
  if (!open) return null
  const Dialog = dialogs[open]
  const close = () => openDialog(undefined)
  return (
    <DialogBoundary key={open} onClose={close}>
      <Dialog onClose={close} />
    </DialogBoundary>
  )
}
