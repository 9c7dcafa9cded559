import type { AppTarget } from '#core/thread/session.ts'

const prefix = 'AOMI_API_KEY_'

export const isKeyVariable = (name: string) => name.toUpperCase().startsWith(prefix)

const keyVariable = (nameOrId: string) => prefix + nameOrId.toUpperCase().replace(/[^A-Z0-9]/g, '_')

/** The Apps' own keys, by the names of their variables. CI gives an unset secret as empty text. */
export function keysIn(environment: NodeJS.ProcessEnv): Map<string, string> {
  return new Map(
    Object.entries(environment).flatMap(([name, value]) =>
      isKeyVariable(name) && value?.trim() ? [[name.toUpperCase(), value.trim()]] : [],
    ),
  )
}

/**
 * The variables that may hold an App's key. `my-app` and `my_app` would spell the same one, which
 * then serves neither, so that no App is sent another's key.
 */
export function variablesOf(app: AppTarget, apps: AppTarget[]): string[] {
  const spell = ({ name, id }: AppTarget) =>
    [name, id].flatMap((text) => (text ? keyVariable(text) : []))
  const others = apps.filter(({ name, id }) => name !== app.name || id !== app.id).flatMap(spell)
  return spell(app).filter((variable) => !others.includes(variable))
}
