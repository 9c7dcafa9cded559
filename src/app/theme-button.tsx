import { Moon, Sun, SunMoon } from 'lucide-react'
import { useStore } from 'zustand'
import { usePlayground } from '#state/use-playground.ts'
import { IconButton } from '#ui/button.tsx'

const themes = {
  system: { icon: SunMoon, next: 'light' },
  light: { icon: Sun, next: 'dark' },
  dark: { icon: Moon, next: 'system' },
} as const

export function ThemeButton() {
  const { settings } = usePlayground()
  const theme = useStore(settings, (state) => state.theme)
  const { icon, next } = themes[theme]
  return (
    <IconButton
      label={`Theme: ${theme}`}
      icon={icon}
      onClick={() => settings.setState({ theme: next })}
    />
  )
}
