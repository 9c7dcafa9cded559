/** Every request to a backend goes through this. */
export const backendFetch: typeof fetch = (input, init) => fetch(input, init)
