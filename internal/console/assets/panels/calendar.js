/** @import { Session } from "../session.js" */
/** @import { Day, Prize } from "../types.js" */
import { ask, messageOf } from "../api.js";
import { monthAndYear, shortDate } from "../dates.js";
import { h } from "../ui/dom.js";
import { createPanel } from "../ui/panel.js";
import { createNotice, iconButton } from "../ui/parts.js";
import { count, number, prize } from "../words.js";
import { monthGrid, monthLegend } from "./month-grid.js";

const MONTH = `query Month($userId: ID, $yyyyMM: YearMonth) {
  streak(userId: $userId) { today }
  month(userId: $userId, yyyyMM: $yyyyMM) {
    previous
    next
    count
    makeUpsLeft
    days { date day weekday status canMakeUp }
  }
}`;

const CHECK_IN = `mutation CheckIn($userId: ID) {
  checkIn(userId: $userId) {
    alreadyCheckedIn
    place
    streak { current }
    rewards { item amount }
    userErrors { code message }
  }
}`;

const MAKE_UP = `mutation MakeUp($userId: ID, $date: Date!) {
  makeUp(userId: $userId, date: $date) {
    streak { current }
    rewards { item amount }
    userErrors { code message }
  }
}`;

/**
 * @typedef {{previous: string, next: string, count: number, makeUpsLeft: number | null, days: Day[]}} Month
 * @typedef {object} Payload
 * @property {boolean} [alreadyCheckedIn]
 * @property {number | null} [place]
 * @property {{current: number}} streak
 * @property {Prize[]} rewards
 * @property {{code: string, message: string}[]} userErrors
 */

/** @param {string} done @param {Payload} payload */
function describe(done, { alreadyCheckedIn, place, streak, rewards }) {
  if (alreadyCheckedIn) return "Already checked in today.";
  const earned = rewards.length > 0 ? ` Earned ${rewards.map(prize).join(", ")}.` : "";
  return `${done}${place ? `, number ${number(place)} today` : ""}. The streak is ${count(streak.current, "day")}.${earned}`;
}

/** @param {Session} session */
export function calendarPanel(session) {
  const notice = createNotice(`Click today to check in${session.tenant.rules.makeUp ? ", or a missed day to make it up" : ""}.`);
  /** The month paged to; undefined follows the user's today. @type {string | undefined} */
  let yyyyMM;
  let exampleDate = session.tenant.today;
  let { userId, connection: { now } } = session;

  const checkIn = () => ({ query: CHECK_IN, variables: { userId } });
  /** @param {string} date */
  const makeUp = (date) => ({ query: MAKE_UP, variables: { userId, date } });

  session.onChange(() => {
    if (userId === session.userId && now === session.connection.now) return;
    ({ userId, connection: { now } } = session);
    yyyyMM = undefined;
    notice.clear();
  });

  /** @param {Day} day */
  async function act({ date, status }) {
    const [operation, done] = status === "MISSED" ? [makeUp(date), `Made up ${shortDate(date)}`] : [checkIn(), "Checked in"];
    try {
      /** @type {Record<string, Payload>} */
      const data = await ask(session.connection, operation);
      const [payload] = Object.values(data);
      const [refusal] = payload.userErrors;
      if (refusal) notice.fail(refusal.message, refusal.code);
      else notice.succeed(describe(done, payload));
      session.changed();
    } catch (error) {
      notice.fail(messageOf(error));
    }
  }

  /** @param {string} [month] */
  function show(month) {
    yyyyMM = month;
    notice.clear();
    void panel.refresh();
  }

  /** @param {{streak: {today: string}, month: Month}} data */
  function draw({ streak: { today }, month }) {
    exampleDate = month.days.findLast((day) => day.canMakeUp)?.date ?? today;
    const quota = session.tenant.rules.makeUp && month.makeUpsLeft !== null ? ` · ${count(month.makeUpsLeft, "make-up")} left` : "";
    const title = monthAndYear(month.days[0].date);
    const grid = monthGrid(month.days, today, act);
    grid.setAttribute("aria-label", title);
    const heading = h(
      "div",
      { class: "month-heading" },
      h("div", {}, h("h4", {}, title), h("p", { class: "muted" }, `${count(month.count, "day")} done${quota}`)),
      iconButton("left", "Previous month", () => show(month.previous)),
      h("button", { class: "button", "data-key": "today", onclick: () => show() }, "Today"),
      iconButton("right", "Next month", () => show(month.next)),
    );
    return [heading, grid, monthLegend(month.days)];
  }

  const panel = createPanel(session, {
    title: "Calendar",
    operations: () => [{ query: MONTH, variables: { userId, yyyyMM } }, checkIn(), makeUp(exampleDate)],
    draw,
    footer: notice.element,
  });
  return panel.element;
}
