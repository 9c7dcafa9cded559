import { createContext } from 'react'

/** Takes the page's secrets out of what is copied. A saved web page holds none. */
export const RedactContext = createContext((text: string) => text)
