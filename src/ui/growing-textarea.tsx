import { clsx } from 'clsx'
import type { ComponentProps } from 'react'

/**
 * A text box as high as its text, within the least and greatest height in `className`.
 * An unseen copy of the text sets the height, because Safari has `field-sizing` only from 26.2.
 */
export function GrowingTextarea({
  className,
  ...rest
}: ComponentProps<'textarea'> & { value: string }) {
  return (
    <div className="relative">
      <div
        // The space keeps an empty last line.
        data-text={`${rest.value} `}
        className={clsx(
          className,
          'wrap-break-word invisible overflow-hidden whitespace-pre-wrap before:content-[attr(data-text)]',
        )}
      />
      <textarea className={clsx(className, 'absolute inset-0 size-full! resize-none')} {...rest} />
    </div>
  )
}
