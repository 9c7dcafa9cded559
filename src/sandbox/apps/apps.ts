import { defaultApp } from './default-app.ts'
import { faultsApp } from './faults-app.ts'
import { invoicesApp } from './invoices-app.ts'
import { swapApp } from './swap-app.ts'
import { treasuryApp } from './treasury-app.ts'
import { vaultsApp } from './vaults-app.ts'

/** An App's id is its place here, counted from 1, so new ones go at the end. */
export const apps = [defaultApp, swapApp, vaultsApp, treasuryApp, invoicesApp, faultsApp]
