import { markup } from '../../base/markup.ts'

export const reportStyle = markup`<style>
:root {
  color-scheme: light dark;
  --surface: light-dark(#fff, #16161a);
  --line: light-dark(#e2e2e8, #2b2b33);
  --muted: light-dark(#5e5e6b, #a0a0ad);
}
* { box-sizing: border-box }
body {
  margin: 0; font: 14px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums;
  background: light-dark(#f7f7f9, #0e0e11); color: light-dark(#18181c, #ededf0);
}
main { max-width: 68rem; margin: auto; padding: 2.5rem 1rem }
h1 { display: flex; gap: .75rem; align-items: center; margin: 0; font-size: 1.5rem }
h2 { margin: 2rem 0 .5rem; font-size: .875rem; overflow-wrap: anywhere }
h3 { margin: 0 0 .25rem; font-size: .75rem; color: var(--muted) }
p { margin: .25rem 0 }
.card { margin: .5rem 0; border: 1px solid var(--line); border-radius: .625rem; background: var(--surface) }
.part { padding: .75rem 1rem }
.card > * + * { border-top: 1px solid var(--line) }
.card > :last-child { border-radius: 0 0 .625rem .625rem }
summary { padding: .75rem 1rem; cursor: pointer; overflow-wrap: anywhere }
summary > * { margin-left: .375rem }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; text-align: left }
th, td { padding: .5rem 1rem; vertical-align: top }
th { font-size: .75rem; font-weight: 500; color: var(--muted); white-space: nowrap }
td { border-top: 1px solid var(--line) }
dl { display: grid; grid-template-columns: 3.5rem 1fr; gap: .25rem; margin: 0 }
dd { margin: 0 }
dt, .muted { color: var(--muted) }
dd, .text { white-space: pre-wrap; overflow-wrap: anywhere }
td.text { min-width: 10rem }
td.data { font: .75rem/1.75 ui-monospace, monospace }
td.tally { width: 1%; white-space: nowrap }
.badge {
  padding: .125rem .5rem; border-radius: 1rem; font-size: .75rem; font-weight: 600; white-space: nowrap;
  color: var(--muted); background: light-dark(#efeff3, #222228);
}
.passed { color: light-dark(#0b7043, #5fd69b); background: light-dark(#e5f6ed, #11291e) }
.failed { color: light-dark(#b4232c, #ff9094); background: light-dark(#fdecec, #351719) }
.warning, .unjudged, .error { color: light-dark(#85520a, #f0bb5c); background: light-dark(#fdf3dd, #2e2410) }
</style>`
