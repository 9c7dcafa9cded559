// A reply that is being written travels whole each time. At a steady number of times a second, its
// cost would grow with the square of its length, so it travels at a steady number of characters.

/** After a stream's frame of this length: 50 frames a second at 1 kB, and 5 at 10 kB. */
export const framePauseMs = (characters: number) => characters / 50

/** After a poll that brought this much of it. Only the next poll can tell of its end, hence the limit. */
export const pollPauseMs = (characters: number) => Math.min(characters / 10, 10_000)
