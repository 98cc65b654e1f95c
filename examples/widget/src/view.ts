import type { MonthViewFragment, WidgetQuery } from "./generated";

type Day = MonthViewFragment["days"][number];

export interface Actions {
  checkIn(): void;
  makeUp(date: string): void;
}

const WEEK: Day["weekday"][] = ["MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"];

const MARKS: Partial<Record<Day["status"], string>> = { CHECKED_IN: "✓", MADE_UP: "↺", FROZEN: "❄", EXCUSED: "○", REST: "–", MISSED: "×" };

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]> = {}) {
  return Object.assign(document.createElement(tag), properties);
}

function dayCell({ date, day, weekday, status, canMakeUp }: Day, actions: Actions): HTMLElement {
  const cell = element("button", {
    textContent: `${day}\n${canMakeUp ? "+" : (MARKS[status] ?? " ")}`,
    ariaLabel: canMakeUp ? `Make up ${date}` : `${date}: ${status.toLowerCase().replace("_", " ")}`,
    className: status,
    disabled: !canMakeUp,
    onclick: () => actions.makeUp(date),
  });
  cell.style.gridColumn = String(WEEK.indexOf(weekday) + 1);
  return cell;
}

export function view({ streak, month }: WidgetQuery, actions: Actions): HTMLElement[] {
  const calendar = element("div", { className: "calendar" });
  calendar.append(
    ...WEEK.map((weekday) => element("small", { textContent: weekday.slice(0, 2) })),
    ...month.days.map((day) => dayCell(day, actions)),
  );
  return [
    element("h1", { textContent: `${streak.current}-day streak` }),
    calendar,
    element("button", {
      className: "check-in",
      textContent: streak.checkedInToday ? "Done for today" : "Check in",
      disabled: streak.checkedInToday,
      onclick: actions.checkIn,
    }),
  ];
}
