import { useQuery } from '@tanstack/react-query'
import { appReference } from '#core/backend/apps.ts'
import type { ThreadInfo } from '#state/storage/database.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Notice } from '#ui/notice.tsx'

/** A backend's list of threads does not name their Apps, and a guess would let another App answer. */
export function AppQuestion({ info }: { info: ThreadInfo }) {
  const thread = usePlayground().threads.of(info)
  const { data: apps = [] } = useQuery(thread.connection.appsQuery)
  return (
    <Notice tone="accent" title="Which App is this thread with?">
      It was started in another browser, and the backend does not say.
      <form
        className="mt-2 flex gap-2"
        action={(form) => thread.chooseApp(`${form.get('app')}`.trim())}
      >
        <input
          name="app"
          aria-label="The thread's App"
          list="thread-apps"
          required
          pattern=".*\S.*"
          className="control"
        />
        <datalist id="thread-apps">
          {apps.map((app) => (
            <option key={`${app.id} ${app.name}`} value={appReference(app, apps)} />
          ))}
        </datalist>
        <Button type="submit">Use this App</Button>
      </form>
    </Notice>
  )
}
