import { createRequire } from 'node:module'

// MDN's data is 20 MB, so only a test that asks for it loads it.
const require = createRequire(import.meta.url)

/** The oldest browsers that the manual and each page's own check name. */
export const oldestForPage = { safari: 17.4, safari_ios: 17.4, chrome: 120, firefox: 128 }
export const oldestForSavedPage = { safari: 16.4, safari_ios: 16.4, chrome: 111, firefox: 128 }

function has(feature, browser, version) {
  return [feature.__compat.support[browser] ?? []].flat().some((support) => {
    const isPlain = !(support.flags || support.prefix || support.alternative_name)
    return isPlain && Number.parseFloat(`${support.version_added}`.replace('≤', '')) <= version
  })
}

/** Names such as `Iterator` and `URL.canParse_static`, from MDN's compatibility data. */
function apisMissingFrom(browsers) {
  const { api, javascript } = require('@mdn/browser-compat-data')
  const isMissing = (feature) =>
    feature.__compat && Object.entries(browsers).some((oldest) => !has(feature, ...oldest))
  const walk = (features, owner = '') =>
    Object.entries(features).flatMap(([name, feature]) => {
      if (name === '__compat') return []
      if (isMissing(feature)) return owner + name
      return !owner || /^[A-Z]/.test(name) ? walk(feature, `${owner}${name}.`) : []
    })
  return [...walk(api), ...walk(javascript.builtins)]
}

/** The static members that `code` names, and one of these browsers lacks. */
export function newerCallsIn(code, browsers) {
  const named = new Set(code.match(/\b[A-Z]\w+\.\w+/g))
  const missing = apisMissingFrom(browsers).map((name) => name.replace(/_static$/, ''))
  return missing.filter((name) => named.has(name))
}

/** Takes from a page or a context every script API that one of these browsers lacks. */
export function poseAs(browsers, target) {
  return target.addInitScript((names) => {
    const globals = { TypedArray: Object.getPrototypeOf(Int8Array) }
    const find = (path) =>
      path.reduce((owner, key) => owner?.[key], globals[path[0]] ? globals : window)
    // Every owner is found before any is removed, since an instance outlives its class's name.
    const places = names.flatMap((name) => {
      const path = name.split('.')
      const [key, kind] = path.pop().split(/_(?=static$)/)
      const owner = name.startsWith('Window.') ? window : find(path)
      return (kind ? [owner] : [owner, owner?.prototype]).map((holder) => [holder, key])
    })
    for (const [holder, key] of places) if (holder) Reflect.deleteProperty(holder, key)
  }, apisMissingFrom(browsers))
}
