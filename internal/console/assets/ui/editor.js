// The GraphQL behind a panel, to read, edit and run.

/** @import { Session } from "../session.js" */
/** @import { Operation } from "../types.js" */
import { messageOf, send } from "../api.js";
import { tenantURL, withFragment } from "../links.js";
import { json } from "../words.js";
import { fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { choice } from "./parts.js";

/**
 * The link holds no credential, so it is safe to copy. `opener` gives the new tab this tab's connections.
 * @param {string} href
 * @param {string} label
 */
export function playgroundLink(href, label) {
  return h("a", { class: "button quiet", href, target: "_blank", rel: "opener" }, label, icon("outward"));
}

/** @param {string} text */
function parseVariables(text) {
  try {
    return JSON.parse(text.trim() || "{}", (_, value) => {
      if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
        throw new Error("a number this long would be rounded, so put it in quotes");
      }
      return value;
    });
  } catch (cause) {
    throw new Error(`The variables are not valid JSON: ${messageOf(cause)}`, { cause });
  }
}

/** @param {Session} session @param {() => Operation[]} operations */
export function createEditor(session, operations) {
  const code = { spellcheck: "false", autocapitalize: "off", wrap: "off", oninput: updateLink };
  const query = h("textarea", { ...code, rows: 13 });
  const variables = h("textarea", { ...code, rows: 5 });
  const result = h("pre", { tabindex: 0, role: "region", "aria-label": "Result", hidden: true });
  const link = playgroundLink("", "Open in playground");
  const picker = h("div");
  let chosen = 0;

  function updateLink() {
    const values = { query: query.value, variables: variables.value, now: session.connection.now };
    link.href = withFragment(tenantURL(session.connection.tenant, "playground"), values);
  }

  /** Follows the panel, but leaves alone a field that was edited. */
  function update() {
    const operation = operations()[chosen];
    follow(query, operation.query);
    follow(variables, json(operation.variables ?? {}));
    updateLink();
  }

  /** @param {HTMLTextAreaElement} field @param {string} text */
  function follow(field, text) {
    if (field.value === field.defaultValue) field.value = text;
    field.defaultValue = text;
  }

  function reset() {
    element.reset();
    result.hidden = true;
    update();
  }

  async function run() {
    try {
      const reply = await send(session.connection, { query: query.value, variables: parseVariables(variables.value) });
      result.textContent = json(reply);
      session.changed();
    } catch (error) {
      result.textContent = messageOf(error);
    }
    result.hidden = false;
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element.requestSubmit();
  }

  const element = form(
    { class: "editor", hidden: true, onkeydown },
    run,
    picker,
    h("label", {}, "Operation", query),
    h("label", {}, "Variables", variables),
    h(
      "div",
      { class: "row" },
      h("button", { class: "button primary", title: "Ctrl+Enter" }, "Run"),
      h("button", { class: "button", type: "button", onclick: reset }, "Reset"),
      link,
    ),
    result,
  );

  /** @type {[string, number][]} */
  const names = operations().map((operation, index) => [operation.query.split(/\W+/)[1], index]);
  /** @param {number} index */
  const choose = (index) => {
    chosen = index;
    reset();
  };
  fill(picker, names.length > 1 && choice("Operations", names, choose));
  picker.hidden = names.length === 1;
  return { element, update };
}
