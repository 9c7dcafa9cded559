export function requireSupportedNode(): void
