import { clsx } from 'clsx'
import { Circle, CircleCheck, CircleDashed, CircleMinus, CircleX, LoaderCircle } from 'lucide-react'
import { type Report, stepNames, steps } from '#core/backend/diagnose/report.ts'

const looks = {
  passed: { Icon: CircleCheck, label: 'Passed', colour: 'text-good' },
  failed: { Icon: CircleX, label: 'Failed', colour: 'text-bad' },
  unchecked: { Icon: CircleDashed, label: 'Not checked', colour: 'text-muted' },
  inapplicable: { Icon: CircleMinus, label: 'Not applicable', colour: 'text-muted' },
  running: { Icon: LoaderCircle, label: 'Checking', colour: 'text-accent' },
  waiting: { Icon: Circle, label: 'Waiting', colour: 'text-muted' },
}

export function CheckSteps({ report }: { report: Report }) {
  const running = steps.find((step) => !report[step])
  return (
    <ol aria-label="Steps" className="divide-y rounded-lg border">
      {steps.map((step) => {
        const finding = report[step]
        const status = finding?.status ?? (step === running ? 'running' : 'waiting')
        const { Icon, label, colour } = looks[status]
        return (
          <li
            key={step}
            aria-label={stepNames[step]}
            className="flex gap-x-2 px-3 py-1.5 max-sm:flex-wrap"
          >
            <Icon className={clsx('mt-px', colour, status === 'running' && 'animate-spin')} />
            <span className="w-15 shrink-0 font-medium">{stepNames[step]}</span>
            <span className="wrap-anywhere min-w-0 flex-1 pt-px text-muted text-xs max-sm:order-last max-sm:basis-full max-sm:pl-6">
              {finding?.status === 'failed' ? finding.error.message : finding?.note}
            </span>
            <span className={clsx('ml-auto shrink-0 pt-px font-medium text-xs', colour)}>
              {label}
            </span>
          </li>
        )
      })}
    </ol>
  )
}
