/** @import { Prize } from "./types.js" */

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} amount @param {string} noun */
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

const BUILT_IN_ITEMS = new Map([["freeze", "freeze"], ["makeUpCard", "make-up card"]]);

/** Any other item is the tenant's own word, and is shown as it is. @param {Prize} prize */
export function prize({ amount, item }) {
  const noun = BUILT_IN_ITEMS.get(item);
  return noun ? count(amount, noun) : `${number(amount)} ${item}`;
}

/** @param {string} weekday Such as MONDAY. */
export const weekdayName = (weekday) => weekday[0] + weekday.slice(1, 3).toLowerCase();

/** @param {unknown} value */
export const json = (value) => JSON.stringify(value, null, 2);
