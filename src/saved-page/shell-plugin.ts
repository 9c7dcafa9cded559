import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { build, type Plugin, type PluginOption, type Rolldown } from 'vite'
import type { PageShell } from '../core/thread/recording/web-page.ts'

const moduleId = 'virtual:page-shell'

/** In code these occur only in strings and patterns, where the escape means the same. */
const inert = (code: string) => code.replace(/<(?=!--|\/script)/gi, '\\x3C')

const hashOf = (script: string) =>
  `'sha256-${createHash('sha256').update(script).digest('base64')}'`

/**
 * Apart from the player, which an old browser may not even parse.
 * The three features came with Safari 16.4, Chrome 111 and Firefox 128, in that order.
 */
const checkBrowser = `if (!(window.DecompressionStream && CSS.supports('color', 'color-mix(in srgb, red, red)') && CSS.registerProperty)) {
  document.getElementById('root').outerHTML = '<p role="alert" style="max-width: 36em; margin: 20vh auto; padding: 1em; font: 1rem/1.5 system-ui">This browser is too old to play this recording, which needs Safari 16.4, Chrome 111, Firefox 128 or later.</p>'
}`

async function buildShell(plugins: PluginOption[]): Promise<PageShell> {
  const { output } = (await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins,
    // A page saved from the development server is sent on like any other.
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { development: false } },
    build: {
      write: false,
      target: ['safari16.4', 'ios16.4', 'chrome111', 'firefox128'],
      license: { fileName: 'licenses.md' },
      assetsInlineLimit: Infinity,
      chunkSizeWarningLimit: 1500,
      modulePreload: false,
      rolldownOptions: {
        input: 'src/saved-page/main.tsx',
        onLog: (level, log, report) =>
          log.message.includes('/ox/_esm/tempo/') || report(level, log),
        output: { codeSplitting: false },
      },
    },
  })) as Rolldown.RolldownOutput
  const textOf = (extension: string) =>
    output
      .filter(({ fileName }) => fileName.endsWith(extension))
      .map((file) => (file.type === 'chunk' ? file.code : `${file.source}`))
      .join('\n')

  const script = inert(textOf('.js'))
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(checkBrowser)} ${hashOf(script)}`,
    "style-src 'unsafe-inline'",
    'font-src data:',
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ')
  const licenses = [
    textOf('.md'),
    ...['@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono', 'tailwindcss'].map(
      (name) => `## ${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`)}`,
    ),
  ].join('\n')
  return {
    head: `<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:image/svg+xml;base64,${readFileSync('public/icon.svg', 'base64')}">
<style>${textOf('.css')}</style>`,
    body: `<div id="root"><p class="p-4 text-base">This is a recording of an Aomi App. If it does not start, download the whole file and open it in a browser.</p></div>
<noscript><p class="px-4 text-base">It needs JavaScript to play, and no network.</p></noscript>
<script>${checkBrowser}</script>
<script type="module">${script}</script>
<script type="text/plain" id="licenses">${inert(licenses)}</script>`,
  }
}

/** Builds the saved page's player into one module, for `vite build` and the development server. */
export function pageShell(plugins: () => PluginOption[]): Plugin {
  return {
    name: 'page-shell',
    resolveId: { filter: { id: new RegExp(`^${moduleId}$`) }, handler: () => `\0${moduleId}` },
    load: {
      filter: { id: new RegExp(`^\0${moduleId}$`) },
      handler: async () => `export default ${JSON.stringify(await buildShell(plugins()))}`,
    },
  }
}
