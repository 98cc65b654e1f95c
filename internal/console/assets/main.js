// Chooses between the connect page and the workspace.

/** @import { Connection } from "./connections.js" */
import { isRefusedCredential, messageOf } from "./api.js";
import { connections, connectionTo, forget, remember } from "./connections.js";
import { takeFragment } from "./links.js";
import { Session } from "./session.js";
import { fill, h } from "./ui/dom.js";
import { connectForm, gate } from "./ui/gate.js";
import { workspace } from "./workspace.js";

let latestAttempt = 0;

/** @param {Connection} connection */
async function connect(connection) {
  const attempt = ++latestAttempt;
  const session = await Session.open(connection);
  if (attempt !== latestAttempt) return;
  remember(session.connection);
  const disconnect = () => {
    forget(connection.tenant);
    return open(connections()[0]);
  };
  document.title = `${connection.tenant} · Rollcall console`;
  fill(document.body, workspace(session, { switchTo, add: () => showConnectPage(), disconnect }));
}

/** @param {Connection} [connection] */
async function open(connection) {
  if (!connection) return showConnectPage();
  const { tenant, credential } = connection;
  await connect(connection).catch((error) => {
    if (isRefusedCredential(error) && connectionTo(tenant)?.credential === credential) forget(tenant);
    showConnectPage(tenant, messageOf(error));
  });
}

/** @param {string} tenant */
function switchTo(tenant) {
  const known = connectionTo(tenant);
  return known ? open(known) : showConnectPage(tenant);
}

/** @param {string} [tenant] @param {string} [problem] */
function showConnectPage(tenant, problem) {
  const known = connections().map((other) => h("button", { onclick: () => switchTo(other.tenant) }, other.tenant));
  document.title = "Rollcall console";
  fill(
    document.body,
    gate(
      "Connect to a tenant",
      h("p", {}, "Tenants and their API keys are in the server's ", h("code", {}, "rollcall.yaml"), "."),
      connectForm({ tenant, problem, connect }),
      known.length > 0 && h("p", { class: "known" }, "Back to", known),
    ),
  );
  /** @type {HTMLElement | null} */ (document.querySelector("[autofocus]"))?.focus();
}

function followLink() {
  const link = takeFragment();
  const [tenant, credential] = [link.get("tenant"), link.get("key")];
  if (!tenant) return open(connections()[0]);
  return credential ? open({ tenant, credential }) : switchTo(tenant);
}

addEventListener("hashchange", followLink);
await followLink();
