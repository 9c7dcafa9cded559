import { markup } from '../../base/markup.ts'

export const reportStyle = markup`<style>
:root {
  color-scheme: light dark;
  --surface: #fff; --line: #e2e2e8; --muted: #5e5e6b; --canvas: #f7f7f9;
  --ink: #18181c; --raised: #efeff3; --good: #0b7043; --good-soft: #e5f6ed;
  --bad: #b4232c; --bad-soft: #fdecec; --warn: #85520a; --warn-soft: #fdf3dd;
}
@media (prefers-color-scheme: dark) {
  :root {
    --surface: #16161a; --line: #2b2b33; --muted: #a0a0ad; --canvas: #0e0e11;
    --ink: #ededf0; --raised: #222228; --good: #5fd69b; --good-soft: #11291e;
    --bad: #ff9094; --bad-soft: #351719; --warn: #f0bb5c; --warn-soft: #2e2410;
  }
}
* { box-sizing: border-box }
body {
  margin: 0; font: 14px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums;
  background: var(--canvas); color: var(--ink);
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
  color: var(--muted); background: var(--raised);
}
.passed { color: var(--good); background: var(--good-soft) }
.failed { color: var(--bad); background: var(--bad-soft) }
.warning, .unjudged, .error { color: var(--warn); background: var(--warn-soft) }
</style>`
