export const exitStatus = { passed: 0, failed: 1, couldNotRun: 2 } as const
export type ExitStatus = (typeof exitStatus)[keyof typeof exitStatus]
