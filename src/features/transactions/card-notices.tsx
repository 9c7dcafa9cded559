import { notesOf } from '#core/review/card-notes.ts'
import type { Review } from '#core/review/review.ts'
import type { Card } from '#core/thread/cards.ts'
import { Notice } from '#ui/notice.tsx'
import { useCardSetting } from './card-setting.ts'
import { RawData } from './raw-data.tsx'

export function CardNotices({ card, review }: { card: Card; review: Review }) {
  return notesOf(card, review, useCardSetting()).map(({ tone, title, text, raw }) => (
    <Notice key={`${title} ${text}`} tone={tone} title={title}>
      {(text || raw) && (
        <>
          {text}
          {raw && <RawData label="Details" text={raw} initiallyOpen={isSwapped(card)} />}
        </>
      )}
    </Notice>
  ))
}

/** What a backend put in place of the reviewed call is the whole news, so it is not folded away. */
function isSwapped({ steps }: Card): boolean {
  return steps.some(({ status, hash }) => status === 'Mismatched' && !hash)
}
