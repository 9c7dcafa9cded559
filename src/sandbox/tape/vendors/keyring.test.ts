import { expect, test } from 'vitest'
import { Keyring } from './keyring.ts'
import { tapeRequest, tapeResponse } from './messages.ts'

test("no key is taped, whether it is a slot's, the environment's, the App's or the vendor's", () => {
  const coin = `0x${'ab'.repeat(20)}`
  const env = { COW_API_KEY: 'planted-in-env', UNUSED_KEY: 'planted-unused', SELL_TOKEN: coin }
  const keyring = new Keyring(env)
  keyring.learnSlots({ SLOT: 'planted in/slot' })
  const asked = {
    method: 'POST',
    target: '/v2/planted-in-url/planted-in-env/login?k=planted+in%2Fslot&apikey=planted-in-code',
    headers: {
      authorization: 'Bearer planted-in-header',
      'content-type': 'application/x-www-form-urlencoded',
    },
    body: Buffer.from(`client_secret=planted-in-form&token=${coin}`),
  }
  const answered = {
    status: 200,
    headers: { 'set-cookie': ['planted-cookie'], link: '</next?k=planted-in-env>' },
    body: Buffer.from('{"access_token":"planted-by-vendor","you":"planted-in-header"}'),
  }
  keyring.learnRequest(asked)
  keyring.learnResponse(answered)

  expect(tapeRequest(asked, '/v2/planted-in-url/', keyring.hide)).toEqual({
    method: 'POST',
    path: '/[redacted]/login',
    query: { k: '[redacted]', apikey: '[redacted]' },
    form: { client_secret: '[redacted]', token: coin },
  })
  expect(tapeResponse(answered, keyring.hide)).toEqual({
    status: 200,
    headers: { link: '</next?k=[redacted]>' },
    json: { access_token: '[redacted]', you: '[redacted]' },
  })
  expect(keyring.held).toEqual(['COW_API_KEY', 'SLOT'])
})

test("a key is known by its name's end, whatever a vendor puts before that", () => {
  const keyring = new Keyring({ VENDOR_AUTH: 'planted-auth' })
  const target = '/price?x_cg_pro_api_key=planted-1&a=planted-auth'
  const asked = { method: 'GET', target, headers: {}, body: Buffer.alloc(0) }
  const names = ['agentPrivateKey', 'webhook_secret', 'sessionKey', 'mnemonic']
  const json = Object.fromEntries(names.map((name) => [name, `planted-${name}`]))
  const body = Buffer.from(JSON.stringify({ ...json, paidToken: 'USDC.e-2' }))
  const answered = { status: 200, headers: {}, body }
  keyring.learnRequest(asked)
  keyring.learnResponse(answered)
  const taped = [tapeRequest(asked, '', keyring.hide), tapeResponse(answered, keyring.hide)]
  expect(JSON.stringify(taped)).not.toContain('planted')
  expect(JSON.stringify(taped)).toContain('USDC.e-2')
})
