import type { PlaygroundError } from '../../base/errors.ts'

/** The steps of the check, in the order in which they depend on each other. */
export const stepNames = {
  reach: 'Reach',
  cors: 'CORS',
  protocol: 'Protocol',
  signIn: 'Sign-in',
  catalog: 'Catalog',
  app: 'App',
  key: 'Key',
  secrets: 'Secrets',
  turn: 'Credit',
} as const

export type DiagnosisStep = keyof typeof stepNames
export const steps = Object.keys(stepNames) as DiagnosisStep[]

export interface Failure {
  status: 'failed'
  error: PlaygroundError
  /** What else would look the same from here. */
  doubt?: string | undefined
  /** The local proxy would get around it. */
  proxyHelps?: boolean
}

export type Diagnosis = Failure | { status: 'passed' | 'unchecked' | 'inapplicable'; note: string }

/** A step is absent until the check has come to it. */
export type Report = Partial<Record<DiagnosisStep, Diagnosis>>

export const passed = (note: string): Diagnosis => ({ status: 'passed', note })
export const unchecked = (note: string): Diagnosis => ({ status: 'unchecked', note })
export const inapplicable = (note: string): Diagnosis => ({ status: 'inapplicable', note })
export const failed = (error: PlaygroundError, doubt?: string): Failure => ({
  status: 'failed',
  error,
  doubt,
})

export function firstFailure(report: Report): Failure | undefined {
  return steps.map((step) => report[step]).find((finding) => finding?.status === 'failed')
}
