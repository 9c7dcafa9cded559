/** On the protocols that carry a reason, only its wording tells the user's no from anything else. */
export function isRejection(reason: string | null | undefined) {
  if (!reason) return true
  const mayBeOnChain =
    /\b(mined|differed|unknown|may have|might have|possibly|0x[0-9a-f]{64})\b/i.test(reason)
  return !mayBeOnChain && /reject|declin|denied|cancel/i.test(reason)
}
