import type { Command, Help, Option } from 'commander'
import { helpPages, modelHeading } from './help-pages.ts'

const asSentence = (text: string) => text.replace(/^./, (c) => c.toUpperCase()).replace(/\.?$/, '.')

/** Examples come first, then the flags that most people need, and then the rest. */
export function formatHelp(command: Command, help: Help): string {
  const { examples = {}, mainFlags = [], notes = [] } = helpPages[command.name()] ?? {}
  const termWidth = help.padWidth(command, help)
  const wrap = (text: string) => help.boxWrap(text, help.helpWidth ?? 80)
  const item = (term: string, about: string) => help.formatItem(term, termWidth, about, help)
  const flag = (option: Option) => item(help.optionTerm(option), help.optionDescription(option))
  const section = (heading: string, items: string[]) =>
    items.length > 0 ? [wrap(heading), ...items].join('\n') : []

  const options = help.visibleOptions(command)
  const main = mainFlags.flatMap((name) => options.filter(({ long }) => long === name))
  const ofModel = options.filter(({ helpGroupHeading }) => helpGroupHeading === modelHeading)
  const rest = options.filter((option) => !main.includes(option) && !ofModel.includes(option))

  const sections = [
    `Usage: ${help.commandUsage(command)}`,
    wrap(asSentence(command.description())),
    section(
      'Examples:',
      Object.entries(examples).map(([about, args]) =>
        `  # ${about}\n  aomi-playground ${args}`.trimEnd(),
      ),
    ),
    section(
      'Commands:',
      command.commands.map((each) => item(each.name(), each.description())),
    ),
    section(
      'Arguments:',
      help.visibleArguments(command).map((one) => item(one.name(), help.argumentDescription(one))),
    ),
    section('Options:', main.map(flag)),
    section(modelHeading, ofModel.map(flag)),
    section(main.length > 0 ? 'More options:' : 'Options:', rest.map(flag)),
    notes.map(wrap),
  ]
  return `${sections.flat().join('\n\n')}\n`
}
