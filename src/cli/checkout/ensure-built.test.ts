import { expect, test } from 'vitest'
import { folderWith } from '../testing/folder-with.ts'
import { hashSources } from './ensure-built.js'

const hashWith = (files) => hashSources(folderWith({ 'src/main.tsx': 'one', ...files }))

test.for(['src/main.tsx', 'src/ui/new.css', 'public/icon.svg', 'index.html', 'package-lock.json'])(
  'a change to %s calls for a new build',
  (path) => expect(hashWith({ [path]: 'two' })).not.toBe(hashWith({})),
)

test.for(['src/main.test.ts', 'src/core/testing/helper.ts', 'README.md'])(
  'a change to %s does not',
  (path) => expect(hashWith({ [path]: 'two' })).toBe(hashWith({})),
)
