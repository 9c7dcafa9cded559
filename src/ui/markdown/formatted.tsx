import { ImageOff } from 'lucide-react'
import { memo } from 'react'
import ReactMarkdown, { type Components, type Options } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { remarkAsMeant } from './markdown-as-meant.ts'

const plugins: Options['remarkPlugins'] = [[remarkGfm, { singleTilde: false }], remarkAsMeant]

const components: Components = {
  // Loading an image would send its address, and whatever the App put in it, to any server.
  img: ({ src, alt }) => (
    <span className="text-muted">
      <ImageOff className="mr-1 inline align-text-bottom" />
      Image not loaded{alt && ` (${alt})`}: <code>{String(src ?? '')}</code>
    </span>
  ),
  a: ({ href, children }) => (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener" className="link">
      {children}
    </a>
  ),
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, and the keyboard must reach it
    <div tabIndex={0} className="overflow-x-auto rounded-lg border">
      <table>{children}</table>
    </div>
  ),
}

export const Formatted = memo(function Formatted({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={plugins} components={components}>
      {text}
    </ReactMarkdown>
  )
})
