import { defaultApp } from './default-app.ts'
import { faultsApp } from './faults-app.ts'
import { invoicesApp } from './invoices-app.ts'
import { ordersApp } from './orders-app.ts'
import { swapApp } from './swap-app.ts'
import { treasuryApp } from './treasury-app.ts'
import { vaultsApp } from './vaults-app.ts'

/** An App's id follows from its place here, so new ones go at the end. */
export const apps = [defaultApp, swapApp, vaultsApp, treasuryApp, invoicesApp, faultsApp, ordersApp]
