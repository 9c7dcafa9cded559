import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig, type Plugin, type UserConfig } from 'vite'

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

const page: UserConfig = {
  base: './',
  plugins: [react(), tailwindcss(), contentSecurityPolicy],
  worker: { format: 'es' },
  // Nothing is inlined, because the policy refuses fonts from data: URLs.
  // The one chunk past the usual warning size is Monaco, which loads on demand.
  build: { outDir: 'dist/page', assetsInlineLimit: 0, chunkSizeWarningLimit: 4500 },
}

const command: UserConfig = {
  publicDir: false,
  // Anvil is a native binary, and Uniswap's GPL contracts stay in their own packages.
  ssr: {
    noExternal: true,
    external: ['@foundry-rs/anvil', '@uniswap/v2-core', '@uniswap/v2-periphery'],
  },
  build: {
    outDir: 'dist/cli',
    target: 'node20',
    // Flat, so that every chunk finds the page at ../page.
    rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } },
  },
}

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? command : page))
