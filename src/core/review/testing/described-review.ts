import { review } from '../../evm/decode/testing/requests.ts'
import { lookUpDescriptions } from '../../evm/descriptors/look-up.ts'
import { undescribed } from '../../evm/descriptors/subject.ts'

/** Reviews a card, looks up what it could not read, and reviews it again, as the page does. */
export async function describedReview(payloads, sources, options) {
  const subjects = undescribed(review(payloads, options).steps)
  const events = await lookUpDescriptions(subjects, { access: { fetch }, ...sources })
  const descriptions = new Map(events.map(({ key, description }) => [key, description]))
  return { ...review(payloads, { ...options, descriptions }), events }
}
