import { type LocalServices, localServicesSchema } from '#core/sandbox-info.ts'

/** What runs beside this page. */
export const { sandbox, proxy }: LocalServices = await fetch('./playground.json')
  .then(async (response) => localServicesSchema.parse(await response.json()))
  .catch(() => ({}))
