// The controls that move a sandbox tenant's clock, for this tab's requests only.

/** @import { Session } from "./session.js" */
import { ask, messageOf } from "./api.js";
import { addDays, addMonths, DAY_MS, daysBetween, mediumDate } from "./dates.js";
import { h } from "./ui/dom.js";
import { iconButton } from "./ui/parts.js";

const USER_DAY = "query UserDay($userId: ID) { streak(userId: $userId) { today nextDayAt } }";

/**
 * @param {Session} session
 * @returns {Promise<{streak: {today: string, nextDayAt: string}}>}
 */
const userDay = (session) => ask(session.connection, { query: USER_DAY, variables: { userId: session.userId } });

/**
 * Returns the middle of another of the user's days. From there, a day of 23 or 25 hours cannot
 * make a step miss its date.
 * @param {Session} session
 * @param {(today: string) => string} step
 */
async function middleOf(session, step) {
  const { streak } = await userDay(session);
  const days = daysBetween(streak.today, step(streak.today));
  return new Date(Date.parse(streak.nextDayAt) + (days - 0.5) * DAY_MS).toISOString();
}

/** @param {Session} session @param {{fail: (text: string) => void, clear: () => void}} notice */
export function clockControls(session, notice) {
  const date = h("output", { "aria-label": "Sandbox date" });
  const reset = h("button", { class: "button", onclick: () => move() }, "Real time");
  // Quick clicks wait their turn, so that each starts from the date that the last one reached.
  let moves = Promise.resolve();

  /** @param {(today: string) => string} [step] */
  function move(step) {
    moves = moves
      .then(async () => session.setClock(step && (await middleOf(session, step))))
      .then(notice.clear, (error) => notice.fail(messageOf(error)));
  }

  session.onChange(async () => {
    const { connection, tenant } = session;
    const moved = Boolean(connection.now);
    reset.setAttribute("aria-disabled", String(!moved));
    date.classList.toggle("moved", moved);
    // A user in another zone may be on another date. The panels report a user who cannot be read.
    const { today } = await userDay(session).then(({ streak }) => streak, () => tenant);
    if (connection === session.connection) date.textContent = mediumDate(today);
  });

  return h(
    "div",
    { class: "clock row", role: "group", "aria-label": "Sandbox clock" },
    h("span", { class: "muted" }, "Sandbox clock"),
    h(
      "div",
      { class: "joined" },
      iconButton("farLeft", "Back a month", () => move((today) => addMonths(today, -1))),
      iconButton("left", "Back a day", () => move((today) => addDays(today, -1))),
      date,
      iconButton("right", "Forward a day", () => move((today) => addDays(today, 1))),
      iconButton("farRight", "Forward a month", () => move((today) => addMonths(today, 1))),
    ),
    reset,
  );
}
