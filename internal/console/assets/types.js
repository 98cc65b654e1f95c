// The parts of the schema that more than one module reads.

/**
 * @typedef {"DROPPED" | "CHECKED_IN" | "MADE_UP" | "FROZEN" | "EXCUSED" | "REST" | "OPEN" | "FUTURE" | "MISSED"} DayStatus
 * @typedef {{date: string, day: number, weekday: string, status: DayStatus, canMakeUp: boolean}} Day
 * @typedef {{item: string, amount: number}} Prize
 * @typedef {{id: string, timezone: string, today: string, sandbox: boolean, rules: {leaderboard: boolean, makeUp: object | null}}} Tenant
 * @typedef {{query: string, variables?: Record<string, unknown>}} Operation
 */

export {};
