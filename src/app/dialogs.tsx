import { lazy, Suspense } from 'react'
import { useStore } from 'zustand'
import ConnectionDialog from '#features/connection/connection-dialog.tsx'
import ChainsDialog from '#features/wallet/chains-dialog.tsx'
import WalletDialog from '#features/wallet/wallet-dialog.tsx'
import { layout } from '#state/layout.ts'

const dialogs = {
  connection: ConnectionDialog,
  check: lazy(() => import('#features/connection/check-dialog.tsx')),
  wallet: WalletDialog,
  data: lazy(() => import('#features/storage/data-dialog.tsx')),
  shortcuts: lazy(() => import('./shortcuts-dialog.tsx')),
  chains: ChainsDialog,
}

export function Dialogs() {
  const open = useStore(layout, ({ dialog }) => dialog)
  const Dialog = open && dialogs[open]
  return <Suspense>{Dialog && <Dialog />}</Suspense>
}
