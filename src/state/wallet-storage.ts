import { createStorage } from 'wagmi'
import * as z from 'zod/mini'
import { persistedStore } from './persisted-store.ts'

const items = persistedStore('wallets', z.record(z.string(), z.optional(z.string())), {})

/** wagmi's own storage throws where site data is blocked, and the page would never show. */
export const walletStorage = createStorage({
  storage: {
    getItem: (key) => items.getState()[key],
    setItem: (key, value) => items.setState({ [key]: value }),
    removeItem: (key) => items.setState({ [key]: undefined }),
  },
})
