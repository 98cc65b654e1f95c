/** @import { Connection } from "./connections.js" */
/** @import { Tenant } from "./types.js" */
import { ask, tokenUser } from "./api.js";
import { remember } from "./connections.js";

export const EXAMPLE_USER = "alice";

const TENANT = "query Tenant { tenant { id timezone today sandbox rules { leaderboard makeUp { windowDays } } } }";

/** @param {Connection} connection */
async function loadTenant(connection) {
  /** @type {{tenant: Tenant}} */
  const { tenant } = await ask(connection, { query: TENANT });
  return tenant;
}

/** What the console is looking at: a tenant, a user and a time. */
export class Session {
  /** @type {(() => unknown)[]} */
  #listeners = [];

  /** Rejects if the server does not accept the credential. @param {Connection} connection */
  static async open(connection) {
    const { tenant: name, credential } = connection;
    const [tenant, self] = await Promise.all([
      loadTenant({ tenant: name, credential }),
      tokenUser({ tenant: name, credential }),
    ]);
    const session = new Session(connection, tenant, self);
    // The tenant may have stopped being a sandbox since this tab moved its clock.
    if (connection.now) await session.setClock(tenant.sandbox ? connection.now : undefined);
    return session;
  }

  /** @param {Connection} connection @param {Tenant} tenant @param {string | null} self The token's user. */
  constructor(connection, tenant, self) {
    this.connection = connection;
    this.tenant = tenant;
    this.self = self;
  }

  get hasAPIKey() {
    return this.self === null;
  }

  get userId() {
    return this.self ?? this.connection.user ?? EXAMPLE_USER;
  }

  /** Calls listener whenever what is shown may be out of date. @param {() => unknown} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  changed() {
    for (const listener of this.#listeners) listener();
  }

  /** @param {string} user */
  setUser(user) {
    this.connection = { ...this.connection, user };
    remember(this.connection);
    this.changed();
  }

  /** @param {string | undefined} now An instant, or undefined for the real time. */
  async setClock(now) {
    this.tenant = await loadTenant({ ...this.connection, now });
    this.connection = { ...this.connection, now };
    remember(this.connection);
    this.changed();
  }

  /** Reads everything again, since the day or the rules may have changed. */
  reload() {
    return this.setClock(this.connection.now);
  }
}
