/** @import { Session } from "../session.js" */
import { h } from "../ui/dom.js";
import { createPanel } from "../ui/panel.js";
import { table } from "../ui/parts.js";
import { number, percent } from "../words.js";
import { lastDays, needsAPIKey } from "./tenant-span.js";

const RETENTION = `query Retention($from: Date!, $to: Date!) {
  activity(from: $from, to: $to) {
    days {
      checkIns
      newUsers
      retention { day1 day7 day30 }
      newUserRetention { day1 day7 day30 }
    }
  }
}`;

const SPAN_DAYS = 90;

/**
 * @typedef {Record<"day1" | "day7" | "day30", number | null>} Retention
 * @typedef {{checkIns: number, newUsers: number, retention: Retention, newUserRetention: Retention}} Cohort
 */

/** @type {[string, keyof Retention][]} */
const LAGS = [["1 day", "day1"], ["7 days", "day7"], ["30 days", "day30"]];

/**
 * Pools the days whose later day has come; counting the others would understate the share.
 * @param {string} series
 * @param {{users: number, back: number | null}[]} cohorts
 */
function pooledCell(series, cohorts) {
  const known = cohorts.filter((cohort) => cohort.back !== null);
  const users = known.reduce((sum, cohort) => sum + cohort.users, 0);
  const back = known.reduce((sum, cohort) => sum + (cohort.back ?? 0), 0);
  if (users === 0) return h("td", { class: "muted" }, "No data yet");
  return h(
    "td",
    {},
    h("strong", {}, percent(back / users)),
    " ",
    h("small", { class: "muted" }, `${number(back)} of ${number(users)}`),
    h("span", { class: `bar ${series}`, "--share": back / users }),
  );
}

/** @param {{activity: {days: Cohort[]}}} data */
function draw({ activity: { days } }) {
  const rows = LAGS.map(([label, lag]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      pooledCell("series-all", days.map((day) => ({ users: day.checkIns, back: day.retention[lag] }))),
      pooledCell("series-new", days.map((day) => ({ users: day.newUsers, back: day.newUserRetention[lag] }))),
    ),
  );
  return [
    h("p", { class: "muted" }, `Of each day's users, how many checked in again. Summed over the last ${SPAN_DAYS} days.`),
    table("table retention", ["After", "All users", "New users"], rows),
  ];
}

/** @param {Session} session */
export function retentionPanel(session) {
  return createPanel(session, {
    title: "Retention",
    operations: () => [{ query: RETENTION, variables: lastDays(session, SPAN_DAYS) }],
    closed: () => needsAPIKey(session),
    draw,
  }).element;
}
