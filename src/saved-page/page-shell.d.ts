declare module 'virtual:page-shell' {
  const shell: import('#core/recording/web-page.ts').PageShell
  export default shell
}
