export const sum = (amounts: bigint[]) => amounts.reduce((total, amount) => total + amount, 0n)
