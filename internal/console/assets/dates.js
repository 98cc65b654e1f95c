// Steps and names for the API's dates. A date has no zone, so it is handled as midnight in UTC.

export const DAY_MS = 86_400_000;

export const WEEKDAYS = ["MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"];

/** @param {string} date @param {number} days */
export function addDays(date, days) {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

/** A month after January 31 is the last day of February. @param {string} date @param {number} months */
export function addMonths(date, months) {
  const [year, month, day] = date.split("-").map(Number);
  const sameDay = Date.UTC(year, month - 1 + months, day);
  const lastDay = Date.UTC(year, month + months, 0);
  return new Date(Math.min(sameDay, lastDay)).toISOString().slice(0, 10);
}

/** @param {string} from @param {string} to */
export function daysBetween(from, to) {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

/** @param {Intl.DateTimeFormatOptions} options @returns {(date: string) => string} */
function dateFormat(options) {
  const format = new Intl.DateTimeFormat("en", { ...options, timeZone: "UTC" });
  return (date) => format.format(Date.parse(date));
}

export const fullDate = dateFormat({ weekday: "long", month: "long", day: "numeric", year: "numeric" });
export const mediumDate = dateFormat({ month: "short", day: "numeric", year: "numeric" });
export const shortDate = dateFormat({ month: "short", day: "numeric" });
export const shortMonth = dateFormat({ month: "short" });
export const monthAndYear = dateFormat({ month: "long", year: "numeric" });

/** @param {string} instant @param {string} timeZone */
export function wallClock(instant, timeZone) {
  return new Date(instant).toLocaleString("en", {
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZone,
  });
}
