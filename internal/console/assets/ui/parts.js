// Small pieces that several panels share.

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {IconName} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  return h("button", { class: "button square", type: "button", "aria-label": label, title: label, "data-key": label, onclick }, icon(name));
}

/**
 * Buttons of which one is pressed, at first the first.
 * @template Value
 * @param {string} label
 * @param {[string, Value][]} options
 * @param {(value: Value) => unknown} choose
 */
export function choice(label, options, choose) {
  const buttons = options.map(([text, value], index) => {
    const onclick = () => {
      buttons.forEach((button, other) => button.setAttribute("aria-pressed", String(other === index)));
      choose(value);
    };
    return h("button", { type: "button", "aria-pressed": index === 0, onclick }, text);
  });
  return h("div", { class: "choice", role: "group", "aria-label": label }, buttons);
}

/** @param {string} className @param {[Child | Child[], Child | Child[]][]} pairs */
export function definitions(className, pairs) {
  return h("dl", { class: className }, pairs.map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value))));
}

/** @param {string} className @param {string[]} headings @param {HTMLElement[]} rows */
export function table(className, headings, rows) {
  const head = h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)));
  return h("table", { class: className }, h("thead", {}, head), h("tbody", {}, rows));
}

/** @param {[Element, string][]} entries */
export function legend(entries) {
  return h("ul", { class: "legend" }, entries.map(([mark, label]) => h("li", {}, mark, label)));
}

/** Says why a panel has nothing to show. @param {IconName} name @param {string} text */
export function placeholder(name, text) {
  return h("p", { class: "placeholder" }, icon(name), text);
}

/** A line for the outcome of an action, which screen readers announce. @param {string} [hint] Shown until there is one. */
export function createNotice(hint) {
  const idle = hint && h("p", { class: "muted" }, hint);
  const element = h("div", { class: "notice", role: "status" }, idle);
  return {
    element,
    /** @param {string} text */
    succeed: (text) => fill(element, h("p", { class: "good" }, icon("check"), text)),
    /** @param {string} text @param {string} [code] */
    fail: (text, code) => fill(element, h("p", { class: "bad" }, icon("alert"), h("span", {}, text, code && [" ", h("code", {}, code)]))),
    clear: () => fill(element, idle),
  };
}
