import { CirclePlay, Plug, ShieldQuestionMark } from 'lucide-react'
import type { Target } from '#state/connections/target.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Empty } from '#ui/empty.tsx'
import { connect } from './connect.ts'

type Props = { target: Exclude<Target, { kind: 'trusted' }> }

/** Stands in for the workspace until there is a backend that the user trusts. */
export function NoBackend({ target }: Props) {
  const playground = usePlayground()
  const { navigate, openDialog } = playground
  if (target.kind === 'untrusted') {
    return (
      <Empty
        icon={ShieldQuestionMark}
        title="Connect to this backend?"
        actions={
          <>
            <Button
              onClick={() => navigate({ backend: undefined, app: undefined, prompt: undefined })}
            >
              Not now
            </Button>
            <Button variant="primary" onClick={() => connect(playground, target.url)}>
              Trust and connect
            </Button>
          </>
        }
      >
        The link that you followed names <code className="text-ink">{target.url}</code>. It will see
        your messages and your wallet's address, and can ask you to sign.
      </Empty>
    )
  }
  return (
    <Empty
      icon={Plug}
      title={target.kind === 'invalid' ? "The link's backend cannot be used" : 'No backend yet'}
      actions={
        <>
          <Button icon={CirclePlay} onClick={() => navigate({ view: 'demos', recording: 'swap' })}>
            Watch a recording
          </Button>
          <Button variant="primary" onClick={() => openDialog('connection')}>
            Choose a backend
          </Button>
        </>
      }
    >
      {target.kind === 'invalid'
        ? `${target.error.message} ${target.error.hint}`
        : 'Give the URL of an Aomi backend to list its Apps and chat with them.'}
    </Empty>
  )
}
