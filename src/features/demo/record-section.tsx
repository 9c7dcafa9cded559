import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { CirclePlay, Download } from 'lucide-react'
import { useStore } from 'zustand'
import { formatDuration, plural } from '#core/base/format.ts'
import { abisUsed } from '#core/review/recording/abis-used.ts'
import { toMarkdown } from '#core/review/recording/to-markdown.ts'
import { cardsOf } from '#core/thread/cards.ts'
import type { Conversation } from '#core/thread/conversation.ts'
import { contentsOf } from '#core/thread/recording/contents.ts'
import { fileNameOf } from '#core/thread/recording/file-name.ts'
import { recordThread } from '#core/thread/recording/record-thread.ts'
import { stringifyRecording } from '#core/thread/recording/recording.ts'
import { activeTurn } from '#core/thread/thread.ts'
import type { Playground } from '#state/create-playground.ts'
import type { ThreadInfo } from '#state/storage/database.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Address } from '#ui/address.tsx'
import { Button } from '#ui/button.tsx'
import { CodeViewer } from '#ui/code-viewer.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { download } from '#ui/download.ts'
import { Loading } from '#ui/empty.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { keepAndPlay } from './recordings.ts'
import { useSavePage } from './use-save-page.ts'

interface Props {
  info: ThreadInfo
  conversation: Conversation
}

function record({ chains, connections, settings }: Playground, { info, conversation }: Props) {
  const { title, app = 'unknown', protocol, sessionId, ownerId } = info
  const cards = cardsOf(conversation.state.thread)
  const chainIds = new Set(cards.map(({ chainId }) => chainId))
  const named = [...chainIds].flatMap((id) => {
    const chain = id && chains.at(info, id)
    return chain
      ? {
          id,
          name: chain.name,
          symbol: chain.nativeCurrency.symbol,
          ...chains.forkMark(info),
          ...abisUsed(cards, settings.getState().abis[id] ?? {}),
        }
      : []
  })
  const owner = ownerId.length > 12 ? ownerId : undefined
  const recording = recordThread(conversation.history, { title, app, protocol, chains: named }, [
    sessionId,
    owner,
    ...connections.secrets(),
  ])
  return { recording, text: stringifyRecording(recording), contents: contentsOf(recording) }
}

export function RecordSection(props: Props) {
  const playground = usePlayground()
  const { store, history } = props.conversation
  const chunkCount = useStore(store, () => history.length)
  const isAnswering = useStore(store, ({ thread }) => activeTurn(thread) !== undefined)
  const { data, error } = useQuery({
    queryKey: ['record', props.info.id, chunkCount],
    placeholderData: keepPreviousData,
    queryFn: () => record(playground, props),
    gcTime: 0,
    staleTime: Infinity,
    structuralSharing: false,
  })
  const playing = useMutation({ mutationFn: (file: Blob) => keepAndPlay(playground, file) })
  const saving = useSavePage()
  if (error) return <ErrorNotice error={error} />
  if (!data) return <Loading>Reading the thread</Loading>
  const { recording, text, contents } = data
  const fileName = fileNameOf(recording)
  return (
    <section aria-label="Recording" className="space-y-3 border-b pb-4">
      <h3 className="font-medium">Recording</h3>
      <Facts>
        <Fact name="It holds">
          {plural(contents.messages, 'message')}, {plural(contents.toolCalls, 'tool call')} with
          their arguments and results, {plural(contents.cards, 'card')},{' '}
          {plural(contents.simulations, 'simulation')}, {plural(contents.hashes, 'transaction id')},
          and their timing over {formatDuration(contents.durationMs)}
        </Fact>
        {contents.accounts.map((account) => (
          <Fact key={account} name="It shows">
            The account <Address value={account} />
          </Fact>
        ))}
        <Fact name="It leaves out">
          Keys, tokens, the session id, signatures and the backend's address
        </Fact>
      </Facts>
      <Disclosure
        summary={`Read the file (${Math.ceil(text.length / 1000).toLocaleString('en')} kB)`}
      >
        <CodeViewer label="File" text={text} />
      </Disclosure>
      {playing.error && <ErrorNotice error={playing.error} />}
      {saving.error && <ErrorNotice error={saving.error} />}
      <div className="space-y-1.5">
        <Button
          variant="primary"
          icon={Download}
          className="w-full"
          autoFocus
          busy={saving.isPending}
          onClick={() => saving.mutate(recording)}
        >
          Save as web page
        </Button>
        <p className="text-center text-muted text-xs">
          One file to send to anyone. It plays in a browser, with no network and no install.
        </p>
      </div>
      <div className="flex flex-wrap gap-2 *:flex-auto">
        <Button onClick={() => download(`${fileName}.recording.json`, text)}>Save recording</Button>
        <Button onClick={() => download(`${fileName}.md`, toMarkdown(recording))}>
          Save as Markdown
        </Button>
        <Button
          icon={CirclePlay}
          busy={playing.isPending}
          onClick={() => playing.mutate(new Blob([text]))}
        >
          Keep and play
        </Button>
      </div>
      {isAnswering && <Notice>The App has not finished, so a file saved now ends early.</Notice>}
    </section>
  )
}
