import { useQuery } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import { hasCode } from '#core/base/errors.ts'
import { standingQuery } from '#state/connections/own-app.ts'
import { useCrateJourneys } from '#state/journeys.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Notice } from '#ui/notice.tsx'

/** Leads to a replay where the App has a tape, since that needs no model. */
function NoModelNotice({ plugin, reason }: { plugin: string; reason: string }) {
  const { journeys, navigate } = usePlayground()
  const { data: inCrates, isPending } = useCrateJourneys(useWorkspace().connection)
  const taped = inCrates?.find(({ inCrate }) => inCrate?.plugin === plugin && inCrate.recordCommand)
  if (isPending) return null
  if (!taped) {
    return (
      <Notice tone="warn" title={`${plugin} cannot chat yet`}>
        {reason}
      </Notice>
    )
  }
  const open = () => {
    journeys.openId.setState(taped.id, true)
    navigate({ view: 'journeys' })
  }
  return (
    <Notice
      tone="accent"
      title={`See ${plugin} run, with no model`}
      actions={
        <Button variant="primary" icon={Play} onClick={open}>
          Open the replay
        </Button>
      }
    >
      <p>One of its journeys has a tape. A replay runs the App's code with the taped replies.</p>
      <p className="mt-1 text-muted">{reason}</p>
    </Notice>
  )
}

/** What keeps a builder's own App from being as they last saved it, or from chatting. */
export default function BuildNotice({ plugin }: { plugin: string }) {
  const { data, error } = useQuery(standingQuery(useWorkspace().connection, plugin))
  if (hasCode(error, 'other-launch', 'no-route')) {
    return (
      <Notice
        tone="warn"
        role="alert"
        title="The playground was restarted with other settings"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Reload this page to go on.
      </Notice>
    )
  }
  if (error || !data) return null
  const { status, cannotChat, emptySecrets } = data
  return (
    <>
      {status.state === 'failed' && (
        <Notice tone="bad" role="alert" title={status.message}>
          The last good build still serves.
          {status.output && (
            <pre
              // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
              tabIndex={0}
              className="mt-2 max-h-[25dvh] overflow-auto rounded-md bg-surface p-2 text-xs"
            >
              {status.output}
            </pre>
          )}
        </Notice>
      )}
      {emptySecrets.length > 0 && (
        <Notice
          tone="warn"
          title={`${plugin} requires ${emptySecrets.length === 1 ? 'a secret that is' : 'secrets that are'} empty`}
        >
          Fill {new Intl.ListFormat('en').format(emptySecrets)} under Secrets in the App tab. Until
          then, its tools may fail.
        </Notice>
      )}
      {cannotChat && <NoModelNotice plugin={plugin} reason={cannotChat} />}
    </>
  )
}
