import { Pause, Play, StepBack, StepForward } from 'lucide-react'
import type { CSSProperties } from 'react'
import { useStore } from 'zustand'
import type { Player } from '#core/backend/replay/player.ts'
import { formatDuration } from '#core/base/format.ts'
import { IconButton } from '#ui/button.tsx'
import { useShortcuts } from '#ui/shortcuts.ts'

const speeds = [0.5, 1, 2, 4]

export function PlayerBar({ player }: { player: Player }) {
  const { time, isPlaying, speed } = useStore(player.store)
  const playPause = () => (isPlaying ? player.pause() : player.play())
  useShortcuts({ playPause, back: () => player.step(-1), forward: () => player.step(1) })
  return (
    <section
      aria-label="Player"
      className="flex shrink-0 items-center gap-1 border-t bg-surface px-3 py-2 sm:gap-2"
    >
      <IconButton label="Step back" icon={StepBack} onClick={() => player.step(-1)} />
      <IconButton
        label={isPlaying ? 'Pause' : 'Play'}
        icon={isPlaying ? Pause : Play}
        variant="primary"
        onClick={playPause}
      />
      <IconButton label="Step forward" icon={StepForward} onClick={() => player.step(1)} />
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={formatDuration(time)}
        max={player.duration}
        step="any"
        value={time}
        onChange={(event) => player.seek(event.target.valueAsNumber)}
        style={{ '--played': player.duration ? time / player.duration : 1 } as CSSProperties}
        className="slider mx-1 min-w-0 flex-1"
      />
      <span className="whitespace-nowrap text-muted tabular-nums max-sm:hidden">
        {formatDuration(time)} of {formatDuration(player.duration)}
      </span>
      <select
        aria-label="Speed"
        className="control w-auto!"
        value={speed}
        onChange={(event) => player.store.setState({ speed: Number(event.target.value) })}
      >
        {speeds.map((option) => (
          <option key={option} value={option}>
            {option}×
          </option>
        ))}
      </select>
    </section>
  )
}
