/** @import { Day, DayStatus } from "../types.js" */
import { fullDate, WEEKDAYS } from "../dates.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { legend, table } from "../ui/parts.js";
import { weekdayName } from "../words.js";
import { legendStatuses, STATUSES } from "./statuses.js";

/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

/** @param {DayStatus} status */
function statusIcon(status) {
  const name = STATUSES[status].icon;
  return name && icon(name);
}

/** @param {Day} day @param {boolean} isToday @param {(day: Day) => unknown} act */
function dayButton(day, isToday, act) {
  // A missed day can be clicked even when canMakeUp is false: the server then says why not.
  const clickable = isToday || day.status === "MISSED";
  const offer = (isToday && day.status !== "CHECKED_IN" && "Check in") || (day.canMakeUp && "Make up");
  const label = `${fullDate(day.date)}: ${STATUSES[day.status].label}.`;
  return h(
    "button",
    {
      class: offer ? "day offered" : "day",
      "data-status": day.status,
      "data-key": day.date,
      "aria-current": isToday && "date",
      "aria-disabled": !clickable,
      title: label,
      tabindex: -1,
      // The second half of a double click would replace the first one's message.
      onclick: (/** @type {MouseEvent} */ event) => clickable && event.detail < 2 && act(day),
    },
    h("span", { class: "unseen" }, label),
    h("span", { class: "day-number", "aria-hidden": true }, String(day.day)),
    day.canMakeUp ? icon("plus") : statusIcon(day.status),
    offer && h("span", { class: "day-offer" }, offer),
  );
}

/**
 * The grid is one tab stop; the arrow keys move within it.
 * @param {Day[]} days
 * @param {string} today
 * @param {(day: Day) => unknown} act
 */
export function monthGrid(days, today, act) {
  const buttons = days.map((day) => dayButton(day, day.date === today, act));
  (buttons[days.findIndex((day) => day.date === today)] ?? buttons[0]).tabIndex = 0;
  buttons.forEach((button, index) => {
    button.addEventListener("focus", () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1)));
    button.addEventListener("keydown", (event) => {
      const step = ARROWS[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      buttons[index + step]?.focus();
    });
  });

  const lead = WEEKDAYS.indexOf(days[0].weekday);
  const weeks = Array.from({ length: Math.ceil((lead + days.length) / 7) }, (_, week) =>
    h("tr", {}, WEEKDAYS.map((_, column) => h("td", {}, buttons[week * 7 + column - lead]))),
  );
  const grid = table("month", WEEKDAYS.map(weekdayName), weeks);
  grid.setAttribute("role", "grid");
  return grid;
}

/** @param {Day[]} days */
export function monthLegend(days) {
  return legend(
    legendStatuses(days).map((status) => [
      h("span", { class: "swatch", "data-status": status }, statusIcon(status)),
      STATUSES[status].label,
    ]),
  );
}
