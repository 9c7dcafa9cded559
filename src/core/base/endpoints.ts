import * as z from 'zod/mini'

const vendorUrl = z.string().check(
  z.refine((url) => /^https?:\/\/\S+$/.test(url) && URL.canParse(url), {
    error: 'Expected a URL that starts with https:// or http://',
    abort: true,
  }),
  z.refine(
    (url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url),
    'Expected a URL with no password or query. A key belongs in a secret slot',
  ),
)

/** A journey's `x_endpoints`: the URL of a vendor, by the variable from which the App takes it. */
export const endpointsSchema = z.record(
  z.string().check(z.regex(/^(?!(https?|all|no)_proxy$|(HTTPS?|ALL|NO)_PROXY$)[A-Za-z_]\w*$/)),
  vendorUrl,
  {
    error: ({ code }) =>
      code === 'invalid_key'
        ? "Expected the name of a variable that holds a vendor's URL"
        : undefined,
  },
)
