declare module 'virtual:page-shell' {
  const shell: import('#core/thread/recording/web-page.ts').PageShell
  export default shell
}
