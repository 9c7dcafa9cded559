import { expect, test } from 'vitest'
import { filesPicked } from './given-files.ts'
import { createOpener } from './open-files.ts'

const tape = '{ "kind": "aomi-playground-tape", "version": 1 }'
const inFolder = (path, text) => Object.assign(new File([text], 'x'), { webkitRelativePath: path })

test('a tape in a folder is passed over, and one given by itself is refused', async () => {
  const added = []
  const { openFiles, refusals } = createOpener({ journeys: { add: (name) => added.push(name) } })
  const folder = [inFolder('app/tests/a.json', '{}'), inFolder('app/tests/a.tape.json', tape)]
  await openFiles(filesPicked([...folder, new File([tape], 'renamed.json')]))
  expect(added).toEqual(['app/a'])
  expect(refusals.getState()).toEqual(['renamed.json is a tape, and not a journey.'])
})
