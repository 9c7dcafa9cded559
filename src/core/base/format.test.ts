import { expect, test } from 'vitest'
import { shorten } from './format.ts'

test('shortened text never ends in part of a word', () => {
  expect(shorten('Bad key planted-key', 19)).toBe('Bad key planted-key')
  expect(shorten('Bad key planted-key', 15)).toBe('Bad key…')
  expect(shorten('{"key":"planted-key"}', 15)).toBe('{"key":…')
})
