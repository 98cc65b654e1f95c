/** @import { Session } from "../session.js" */
/** @import { Day, DayStatus } from "../types.js" */
import { mediumDate, shortMonth, WEEKDAYS } from "../dates.js";
import { h, svg } from "../ui/dom.js";
import { createPanel } from "../ui/panel.js";
import { legend } from "../ui/parts.js";
import { count, percent, weekdayName } from "../words.js";
import { legendStatuses, STATUSES } from "./statuses.js";

const YEAR = `query Year($userId: ID) {
  recent(userId: $userId, days: 365) {
    count
    rate
    days { date day weekday status }
  }
}`;

// In the heatmap's own units.
const CELL = 12;
const PITCH = 15;
const LEFT = 26;
const TOP = 14;
const RIGHT = 4; // For a month's name over the last week.

/** @param {DayStatus} status */
function mark(status) {
  return [svg("rect", { width: CELL, height: CELL, rx: 2 }), svg("path", { d: STATUSES[status].shape })];
}

/** A column a week. @param {Omit<Day, "canMakeUp">[]} days @param {string} summary */
function heatmap(days, summary) {
  const lead = WEEKDAYS.indexOf(days[0].weekday);
  const cells = days.flatMap(({ date, day, status }, index) => {
    const x = LEFT + Math.floor((lead + index) / 7) * PITCH;
    const y = TOP + ((lead + index) % 7) * PITCH;
    const title = svg("title", {}, `${mediumDate(date)}: ${STATUSES[status].label}`);
    return [
      svg("g", { class: "mark", "data-status": status, transform: `translate(${x} ${y})` }, title, mark(status)),
      day === 1 && svg("text", { x, y: TOP - 6 }, shortMonth(date)),
    ];
  });
  const rows = [0, 2, 4, 6].map((row) => svg("text", { x: 0, y: TOP + row * PITCH + 9 }, weekdayName(WEEKDAYS[row])));
  const viewBox = `0 0 ${LEFT + Math.ceil((lead + days.length) / 7) * PITCH + RIGHT} ${TOP + 7 * PITCH}`;
  return h("div", { class: "heatmap", tabindex: 0, role: "img", "aria-label": summary }, svg("svg", { viewBox }, rows, cells));
}

/** @param {{recent: {count: number, rate: number, days: Omit<Day, "canMakeUp">[]}}} data */
function draw({ recent }) {
  const summary = `${count(recent.count, "day")} done in the last ${recent.days.length} · ${percent(recent.rate)} of those due`;
  const key = legend(
    legendStatuses(recent.days).map((status) => [
      svg("svg", { class: "mark", "data-status": status, viewBox: `0 0 ${CELL} ${CELL}`, "aria-hidden": true }, mark(status)),
      STATUSES[status].label,
    ]),
  );
  return [heatmap(recent.days, summary), h("div", { class: "row spread" }, h("p", { class: "muted" }, summary), key)];
}

/** @param {Session} session */
export function yearPanel(session) {
  const operations = () => [{ query: YEAR, variables: { userId: session.userId } }];
  return createPanel(session, { title: "Year", operations, draw }).element;
}
