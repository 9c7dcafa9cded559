import { readFileSync } from 'node:fs'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig, type Plugin, type UserConfig } from 'vite'
import { pageShell } from './src/saved-page/shell-plugin.ts'

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  // Monaco positions its lines with inline styles.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self' https: http://127.0.0.1:* http://localhost:*",
  "base-uri 'none'",
].join('; ')

/** A meta tag travels with the files to any static host. Hot reload needs inline scripts. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: policy },
      injectTo: 'head-prepend',
    },
  ],
}

const license = { fileName: 'licenses/bundled.md' }

/** Vite lists the licences of bundled scripts. These come with styles, fonts and Monaco's parts. */
const otherLicenses: Plugin = {
  name: 'other-licenses',
  generateBundle() {
    for (const [name, path] of Object.entries({
      inter: '@fontsource-variable/inter/LICENSE',
      'jetbrains-mono': '@fontsource-variable/jetbrains-mono/LICENSE',
      'monaco-third-party': 'monaco-editor/ThirdPartyNotices.txt',
      tailwindcss: 'tailwindcss/LICENSE',
    })) {
      const source = readFileSync(`node_modules/${path}`)
      this.emitFile({ type: 'asset', fileName: `licenses/${name}.txt`, source })
    }
  },
}

const compilers = () => [react(), tailwindcss()]

const page: UserConfig = {
  logLevel: 'warn',
  base: './',
  plugins: [compilers(), pageShell(compilers), contentSecurityPolicy, otherLicenses],
  worker: { format: 'es' },
  // Nothing is inlined, because the policy refuses fonts from data: URLs.
  // The largest chunk is Monaco, which loads on demand.
  build: {
    outDir: 'dist/page',
    target: ['safari17.4', 'ios17.4', 'chrome120', 'firefox128'],
    license,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 4500,
    rolldownOptions: {
      // viem's list of chains reaches a Node module in code that the page never includes.
      onLog: (level, log, report) => log.message.includes('/ox/_esm/tempo/') || report(level, log),
      // Left alone, the first load is cut into forty files, which compress worse than one.
      output: { codeSplitting: { groups: [{ name: 'page', tags: ['$initial'] }] } },
    },
  },
}

/** A plugin's process runs this file as it is, and finds koffi among the installed packages. */
const pluginProcess: Plugin = {
  name: 'plugin-process',
  generateBundle() {
    const fileName = 'plugin-process.js'
    const source = readFileSync(`src/sandbox/plugins/native/${fileName}`)
    this.emitFile({ type: 'asset', fileName, source })
  },
}

const command: UserConfig = {
  logLevel: 'warn',
  plugins: [pluginProcess],
  publicDir: false,
  // Anvil's binary and Uniswap's GPL contracts are read from their own packages at run time.
  ssr: {
    noExternal: true,
    external: ['@uniswap/v2-core', '@uniswap/v2-periphery'],
  },
  build: {
    outDir: 'dist/cli',
    license,
    target: 'node20',
    ssrEmitAssets: true,
    // Flat, so that every chunk finds the page at ../page.
    rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } },
  },
}

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? command : page))
