// The page that is shown once a tenant has accepted the credential.

/** @import { Session } from "./session.js" */
import { messageOf } from "./api.js";
import { clockControls } from "./clock.js";
import { connections } from "./connections.js";
import { tenantURL } from "./links.js";
import { activityPanel } from "./panels/activity.js";
import { calendarPanel } from "./panels/calendar.js";
import { leaderboardPanel } from "./panels/leaderboard.js";
import { retentionPanel } from "./panels/retention.js";
import { rewardsPanel } from "./panels/rewards.js";
import { rulesPanel } from "./panels/rules.js";
import { streakPanel } from "./panels/streak.js";
import { yearPanel } from "./panels/year.js";
import { form, h } from "./ui/dom.js";
import { playgroundLink } from "./ui/editor.js";
import { brand } from "./ui/gate.js";
import { createNotice, iconButton } from "./ui/parts.js";

/** @typedef {{switchTo: (tenant: string) => unknown, add: () => unknown, disconnect: () => unknown}} Navigation */

/** @param {Session} session @param {Navigation} navigation */
function topBar(session, { switchTo, add, disconnect }) {
  const { tenant } = session.connection;
  const names = connections().map((connection) => connection.tenant).sort();
  /** @type {HTMLSelectElement} */
  const picker = h(
    "select",
    { "aria-label": "Tenant", "data-key": "tenant", onchange: () => switchTo(picker.value) },
    names.map((name) => h("option", { selected: name === tenant }, name)),
  );
  return h(
    "header",
    { class: "top-bar" },
    h("h1", {}, brand()),
    h("div", { class: "row" }, picker, iconButton("plus", "Add a tenant", add)),
    h("span", { class: "badge" }, session.hasAPIKey ? "API key" : "User token"),
    h(
      "nav",
      { class: "row" },
      playgroundLink(tenantURL(tenant, "playground"), "Playground"),
      h("button", { class: "button quiet", onclick: disconnect }, "Disconnect"),
    ),
  );
}

/** @param {Session} session @param {() => unknown} reload */
function userPicker(session, reload) {
  const input = h("input", {
    "aria-label": "User ID",
    required: true,
    readonly: !session.hasAPIKey,
    title: !session.hasAPIKey && "A token acts only for its own user.",
    autocapitalize: "off",
    spellcheck: "false",
  });
  let shown = "";
  session.onChange(() => {
    if (shown !== session.userId) input.value = shown = session.userId;
  });
  const show = session.hasAPIKey && h("button", { class: "button" }, "Show");
  const refresh = iconButton("refresh", "Refresh", reload);
  return form({ class: "row user-picker" }, () => session.setUser(input.value), h("h2", {}, "User"), input, show, refresh);
}

/** @param {Session} session @param {Navigation} navigation */
export function workspace(session, navigation) {
  const notice = createNotice();
  const reload = () => session.reload().then(notice.clear, (error) => notice.fail(messageOf(error)));
  const main = h(
    "main",
    { class: "workspace" },
    h("div", { class: "row spread" }, userPicker(session, reload), session.tenant.sandbox && clockControls(session, notice)),
    notice.element,
    h(
      "div",
      { class: "columns-2" },
      calendarPanel(session),
      h("div", { class: "stack" }, streakPanel(session), rewardsPanel(session)),
    ),
    yearPanel(session),
    h("h2", {}, "Tenant"),
    h(
      "div",
      { class: "columns-2" },
      activityPanel(session),
      leaderboardPanel(session),
      retentionPanel(session),
      rulesPanel(session),
    ),
  );
  session.changed();
  return [topBar(session, navigation), main];
}
