import { defaultApp } from './default-app.ts'
import { swapApp } from './swap-app.ts'

export const apps = [defaultApp, swapApp]
