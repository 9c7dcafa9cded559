import { expect, test } from 'vitest'
import { folderWith } from '../testing/folder-with.ts'
import { matchesLockfile } from './ensure-installed.js'

const lockfile = JSON.stringify({
  packages: {
    '': { version: '0.1.0' },
    'node_modules/tool': { version: '1.0.0', dev: true },
    'node_modules/tool-other-platform': { version: '1.0.0', optional: true },
  },
})
const tool = (version) => ({ 'node_modules/tool/package.json': JSON.stringify({ version }) })

test.for([
  ['the locked version', tool('1.0.0'), true],
  ['an extra package', { ...tool('1.0.0'), 'node_modules/extra/package.json': '{}' }, true],
  ['another version', tool('1.0.1'), false],
  ['a missing development package', {}, false],
])('with %s, matching the lockfile is judged correctly', ([, installed, matches]) => {
  expect(matchesLockfile(folderWith({ 'package-lock.json': lockfile, ...installed }))).toBe(matches)
})
