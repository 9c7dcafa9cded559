/** A ref that scrolls its element into view. */
export const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' })
