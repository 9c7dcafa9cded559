import { readFile } from 'node:fs/promises'
import { composer } from './chat.ts'

/**
 * Fills the store with copies of a released thread, each with ids of its own. One in ten is the whole
 * swap with its commit record, and the rest are its first rows. "Thread 1" is the newest.
 */
export async function storeThreads(page, backendUrl: string, count: number) {
  const fixture = await readFile('e2e/fixtures/store-v2-browser.json', 'utf8')
  const { threads, log, journal } = JSON.parse(
    fixture.replaceAll('http://127.0.0.1:4665', backendUrl),
  ).stores
  const [[info], rows, [record]] = [threads, log, journal].map((store) =>
    store.rows.map(([, value]) => value),
  )
  await page.goto('/')
  await composer(page).waitFor()
  await page.evaluate(
    async ({ info, rows, record, count }) => {
      const db = await new Promise<IDBDatabase>((resolve) => {
        indexedDB.open('aomi-playground').onsuccess = ({ target }) => resolve(target.result)
      })
      const write = db.transaction(['threads', 'log', 'journal'], 'readwrite')
      for (let number = 1; number <= count; number++) {
        const sessionId = crypto.randomUUID()
        const add = (name, value) => {
          const text = JSON.stringify(value)
            .replaceAll(info.id, `t${number}`)
            .replaceAll(info.sessionId, sessionId)
          write
            .objectStore(name)
            .add(JSON.parse(text, (_, part) => (part?.$bigint ? BigInt(part.$bigint) : part)))
        }
        const isWhole = number % 10 === 0
        const updatedAt = info.updatedAt - number * 60_000
        add('threads', { ...info, title: `Thread ${number}`, updatedAt })
        for (const row of isWhole ? rows : rows.slice(0, 1)) add('log', row)
        if (isWhole) add('journal', record)
      }
      await new Promise((resolve) => write.addEventListener('complete', resolve))
      db.close()
    },
    { info, rows, record, count },
  )
  await page.reload()
}
