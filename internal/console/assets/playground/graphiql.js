/** @import { Connection } from "../connections.js" */
import { tenantURL } from "../links.js";
import { h } from "../ui/dom.js";

/**
 * @typedef {{query: string, variables?: string, headers?: string}} Tab
 * @typedef {object} Libraries The globals that GraphiQL's files define.
 * @property {{createElement: (type: unknown, props: object | null, ...children: unknown[]) => unknown}} React
 * @property {{createRoot: (container: Element) => {render: (element: unknown) => void}}} ReactDOM
 * @property {{createFetcher: (options: object) => unknown, Logo: unknown}} GraphiQL
 */

/** GraphiQL would keep tabs and history in localStorage, across tenants and after the tab has closed. */
function memoryStorage() {
  /** @type {Map<string, string>} */
  const items = new Map();
  return {
    getItem: (/** @type {string} */ key) => items.get(key) ?? null,
    setItem: items.set.bind(items),
    removeItem: items.delete.bind(items),
    clear: items.clear.bind(items),
    get length() {
      return items.size;
    },
  };
}

/** @param {Connection} connection @param {Tab[]} tabs @param {string} consoleHref */
export function graphiQL({ tenant, credential }, tabs, consoleHref) {
  const { React, ReactDOM, GraphiQL } = /** @type {Libraries} */ (/** @type {unknown} */ (window));
  const url = tenantURL(tenant, "graphql");
  // The credential stays out of the headers editor, and so out of screenshots.
  const headers = { Authorization: `Bearer ${credential}` };
  const fetcher = GraphiQL.createFetcher({
    url,
    headers,
    subscriptionUrl: url.replace(/^http/, "ws"),
    wsConnectionParams: headers,
    enableIncrementalDelivery: false,
  });
  const link = React.createElement("a", { href: consoleHref, className: "graphiql-logo-link" }, `${tenant} · Console`);
  const props = {
    fetcher,
    defaultTabs: tabs,
    // Of the tab that is open at first, GraphiQL reads only the query from defaultTabs.
    variables: tabs[0].variables,
    headers: tabs[0].headers,
    storage: memoryStorage(),
    defaultEditorToolsVisibility: "variables",
  };
  const container = h("div", { class: "playground" });
  ReactDOM.createRoot(container).render(React.createElement(GraphiQL, props, React.createElement(GraphiQL.Logo, null, link)));
  return container;
}
