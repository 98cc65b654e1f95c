/** @import { Session } from "../session.js" */
/** @import { Operation } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { ask, messageOf } from "../api.js";
import { fill, h } from "./dom.js";
import { createEditor } from "./editor.js";
import { icon } from "./icons.js";
import { placeholder } from "./parts.js";

/**
 * @template Data
 * @typedef {object} PanelSpec
 * @property {string} title
 * @property {() => Operation[]} operations The first draws the panel; the editor offers them all.
 * @property {(data: Data) => Child[]} draw
 * @property {() => string | false} [closed] Why the panel cannot be shown, if it cannot.
 * @property {Child} [controls]
 * @property {Child} [footer]
 */

/**
 * A card that draws one query, and draws it again when the session changes.
 * @template Data
 * @param {Session} session
 * @param {PanelSpec<Data>} spec
 */
export function createPanel(session, { title, operations, draw, closed, controls, footer }) {
  const editor = createEditor(session, operations);
  const body = h("div", { class: "panel-body" });
  const tools = h("div", {}, controls);
  const toggle = h("button", { class: "button quiet", "aria-expanded": false, onclick: toggleEditor }, icon("code"), "GraphQL");
  const element = h(
    "section",
    { class: `panel panel-${title.toLowerCase()}`, "aria-label": title },
    h("header", {}, h("h3", {}, title), tools, toggle),
    editor.element,
    body,
    footer,
  );
  let latest = 0;

  function toggleEditor() {
    editor.element.hidden = !editor.element.hidden;
    toggle.setAttribute("aria-expanded", String(!editor.element.hidden));
  }

  /** @returns {Promise<() => Child[]>} */
  async function load() {
    const reason = closed?.();
    tools.hidden = Boolean(reason);
    if (reason) return () => [placeholder("lock", reason)];
    try {
      /** @type {Data} */
      const data = await ask(session.connection, operations()[0]);
      return () => draw(data);
    } catch (error) {
      const retry = h("button", { class: "button", onclick: () => session.changed() }, "Try again");
      return () => [h("div", { class: "failure", role: "alert" }, placeholder("alert", messageOf(error)), retry)];
    }
  }

  async function refresh() {
    const turn = ++latest;
    element.setAttribute("aria-busy", "true");
    const content = await load();
    // A slow reply must not cover a newer one, which may be another user's.
    if (turn !== latest) return;
    fill(body, content());
    editor.update();
    element.setAttribute("aria-busy", "false");
  }

  session.onChange(refresh);
  return { element, refresh };
}
