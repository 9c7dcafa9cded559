import { isDeepStrictEqual } from 'node:util'
import type { Route } from './read-routes.ts'

/** The routes of one tool result. */
export type Plan = {
  source: string
  /** Calls staged up to this id were for some other request. */
  stagedAfter: number
  /** Put to the model, and not yet called. */
  suggested: Route[]
  waiting: Route[]
  bound: Map<string, unknown>
  /** Its enforcement stopped at a failure. */
  hasFailed?: boolean
}

type Callback = 'wallet:tx_complete' | 'wallet_eip712_response'

const callbackFields = {
  'wallet:tx_complete': 'transaction_hash',
  wallet_eip712_response: 'signature',
}

/** For each value that a step waits for, its key in the step's arguments and its alias. */
function awaitedBy({ trigger }: Route): [key: string, alias: string][] {
  switch (trigger.type) {
    case 'on_sync_return':
      return []
    case 'on_bound_event':
      return [[trigger.alias, trigger.alias]]
    case 'on_all_bound_events':
      return trigger.aliases.map((alias) => [alias, alias])
    case 'on_async_callback':
      return [[trigger.callback_field ?? callbackFields[trigger.kind], trigger.kind]]
  }
}

/** A model may reword a description. Another recipient makes it another call. */
function likeness({ args }: Route, called: Record<string, unknown>): number {
  if ('to' in args && `${args.to}`.toLowerCase() !== `${called.to}`.toLowerCase()) return -1
  return Object.keys(args).filter((key) => isDeepStrictEqual(args[key], called[key])).length
}

/** A thread's route hints: which steps are due, which wait, and what has been bound. */
export class RoutePlans {
  #plans: Plan[] = []
  #due: Route[] = []
  /** By staged id, the plan whose step staged it. */
  readonly #owners = new Map<number, Plan>()
  readonly #reports: string[] = []
  readonly #requests = new Map<string, { plan: Plan; alias: string | null | undefined }>()

  add(source: string, routes: Route[], stagedAfter: number): void {
    if (routes.length === 0) return
    // A new quote replaces the steps that the model was told of and passed over. Those that it has
    // yet to hear of come from another call in the same step, and stand.
    for (const plan of this.#plans.filter((each) => each.source === source)) {
      plan.suggested = plan.suggested.filter((route) => this.#due.includes(route))
    }
    const plan = { source, stagedAfter, suggested: [], waiting: routes, bound: new Map() }
    this.#plans = [plan, ...this.#plans.filter(({ suggested }) => suggested.length > 0)]
    this.#release(plan)
  }

  /** The suggested step that a call of the model's carries out, if there is one. */
  match(isSameTool: (name: string) => boolean, args: Record<string, unknown>) {
    return this.#plans
      .flatMap((plan) => plan.suggested.map((route) => ({ plan, route })))
      .filter(({ route }) => isSameTool(route.tool) && likeness(route, args) >= 0)
      .sort((a, b) => likeness(b.route, args) - likeness(a.route, args))[0]
  }

  /** A step is taken once, so that repeating a call cannot enforce its commit again. */
  take(plan: Plan, route: Route, stagedId?: number): void {
    plan.suggested = plan.suggested.filter((each) => each !== route)
    this.#due = this.#due.filter((each) => each !== route)
    if (stagedId !== undefined) this.#owners.set(stagedId, plan)
  }

  ownerOf(stagedId: number): Plan | undefined {
    return this.#owners.get(stagedId)
  }

  /** Forgets the steps that the model has yet to hear of. */
  readonly dropDue = (): void => {
    const due = this.takeDue()
    for (const plan of this.#plans) {
      plan.suggested = plan.suggested.filter((route) => !due.includes(route))
    }
  }

  /** Binds what a step gave. A wallet request gives its value later, through `settle`. */
  bind(plan: Plan, alias: Route['bind_as'], gave: { value: unknown; awaits?: string | undefined }) {
    if (gave.awaits) this.#requests.set(gave.awaits, { plan, alias })
    else if (alias) plan.bound.set(alias, gave.value)
    this.#release(plan)
  }

  /** Without a value the request failed, and the steps that wait for it never become due. */
  settle(requestId: string, callback: Callback, value: string | undefined): void {
    const request = this.#requests.get(requestId)
    this.#requests.delete(requestId)
    if (!request || value === undefined) return
    request.plan.bound.set(callback, value)
    this.bind(request.plan, request.alias, { value })
  }

  /** The steps that have become due since the last time, with their bound values filled in. */
  takeDue(): Route[] {
    return this.#due.splice(0)
  }

  /** Keeps word of something that the host did, until the model is next asked. */
  report(text: string): void {
    this.#reports.push(text)
  }

  takeReports(): string[] {
    return this.#reports.splice(0)
  }

  #release(plan: Plan): void {
    const isDue = (route: Route) => awaitedBy(route).every(([, alias]) => plan.bound.has(alias))
    const due = plan.waiting.filter(isDue).map((route) => {
      const values = awaitedBy(route).map(([key, alias]) => [key, plan.bound.get(alias)])
      return { ...route, args: { ...route.args, ...Object.fromEntries(values) } }
    })
    plan.waiting = plan.waiting.filter((route) => !isDue(route))
    plan.suggested.push(...due)
    this.#due.push(...due)
    if (due.length > 0 && !this.#plans.includes(plan)) this.#plans.unshift(plan)
  }
}
