/** @import { Session } from "../session.js" */
import { h } from "../ui/dom.js";
import { createPanel } from "../ui/panel.js";
import { choice, placeholder, table } from "../ui/parts.js";
import { number } from "../words.js";

const LEADERBOARD = `query Leaderboard($by: Ranking!, $after: String, $userId: ID) {
  leaderboard(by: $by, first: 10, after: $after) {
    nodes { rank userId score }
    pageInfo { hasNextPage endCursor }
  }
  rank(by: $by, userId: $userId) { rank userId score }
}`;

/**
 * @typedef {{rank: number, userId: string, score: number}} Entry
 * @typedef {{nodes: Entry[], pageInfo: {hasNextPage: boolean, endCursor: string}}} Page
 */

/** @type {[string, string][]} */
const RANKINGS = [["Current", "CURRENT_STREAK"], ["Longest", "LONGEST_STREAK"], ["Total", "TOTAL"]];

/** @param {Session} session @param {Entry} entry */
function row(session, { rank, userId, score }) {
  const shown = userId === session.userId;
  const name = h("bdi", {}, userId);
  const onclick = () => session.setUser(userId);
  return h(
    "tr",
    { "aria-current": shown },
    h("td", {}, number(rank)),
    h(
      "td",
      {},
      session.hasAPIKey ? h("button", { class: "link", "data-key": `user:${userId}`, onclick }, name) : name,
      shown && h("span", { class: "badge good" }, session.hasAPIKey ? "Shown" : "You"),
    ),
    h("td", {}, number(score)),
  );
}

/** @param {Session} session */
export function leaderboardPanel(session) {
  let by = RANKINGS[0][1];
  /** The cursors of the pages passed. @type {string[]} */
  let trail = [];

  /** @param {string[]} cursors */
  function turnTo(cursors) {
    trail = cursors;
    void panel.refresh();
  }

  /** @param {string} label @param {string[] | false} cursors */
  function pageButton(label, cursors) {
    const onclick = () => cursors && turnTo(cursors);
    return h("button", { class: "button", "data-key": label, "aria-disabled": !cursors, onclick }, label);
  }

  /** @param {{leaderboard: Page, rank: Entry | null}} data */
  function draw({ leaderboard: { nodes, pageInfo }, rank }) {
    const own = rank && !nodes.some((entry) => entry.userId === rank.userId) ? [rank] : [];
    const entries = [...nodes, ...own].sort((a, b) => a.rank - b.rank);
    const back = trail.length > 0 && trail.slice(0, -1);
    const onward = pageInfo.hasNextPage && [...trail, pageInfo.endCursor];
    return [
      entries.length > 0
        ? table("table ranking", ["Rank", "User", "Days"], entries.map((entry) => row(session, entry)))
        : placeholder("ring", "Nobody is ranked yet."),
      session.tenant.sandbox && h("p", { class: "muted" }, "Rankings count every stored day, even one ahead of the clock."),
      (back || onward) && h("div", { class: "row spread" }, pageButton("Previous", back), pageButton("Next", onward)),
    ];
  }

  const panel = createPanel(session, {
    title: "Leaderboard",
    controls: choice("Rank by", RANKINGS, (ranking) => {
      by = ranking;
      turnTo([]);
    }),
    operations: () => [{ query: LEADERBOARD, variables: { by, after: trail.at(-1), userId: session.userId } }],
    closed: () => !session.tenant.rules.leaderboard && "This tenant has no leaderboard. The leaderboard plugin adds one.",
    draw,
  });
  return panel.element;
}
