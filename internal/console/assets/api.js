/** @import { Connection } from "./connections.js" */
/** @import { Operation } from "./types.js" */
import { tenantURL } from "./links.js";

/** @typedef {{data?: unknown, errors?: {message: string, extensions?: {code?: string}}[]}} Reply */

const TIMEOUT_MS = 30_000;

/** An error that the server explained. */
class APIError extends Error {
  /** @param {string} message @param {string} [code] */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {{now?: string}} connection @returns {Record<string, string>} */
export function clockHeader({ now }) {
  return now ? { "X-Rollcall-Now": now } : {};
}

/**
 * Returns the server's whole reply, errors included.
 * @param {Connection} connection
 * @param {Operation} operation
 * @returns {Promise<Reply>}
 */
export async function send(connection, operation) {
  if (/[^ -~]/.test(connection.credential)) {
    throw new Error("The credential holds a character that is not plain ASCII. Copy it again.");
  }
  const response = await fetch(tenantURL(connection.tenant, "graphql"), {
    method: "POST",
    headers: {
      Authorization: `Bearer ${connection.credential}`,
      "Content-Type": "application/json",
      ...clockHeader(connection),
    },
    body: JSON.stringify(operation),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((cause) => {
    throw new Error("The server did not answer. Check that it is running.", { cause });
  });
  return response.json().catch((cause) => {
    throw new Error(`The server answered with status ${response.status} and no GraphQL reply.`, { cause });
  });
}

/**
 * Returns the reply's data, or throws its first error.
 * @template Data
 * @param {Connection} connection
 * @param {Operation} operation
 * @returns {Promise<Data>}
 */
export async function ask(connection, operation) {
  const { data, errors } = await send(connection, operation);
  if (errors?.length) throw new APIError(errors[0].message, errors[0].extensions?.code);
  return /** @type {Data} */ (data);
}

/**
 * Returns the user whose token the credential is, or null for an API key.
 * @param {Connection} connection
 * @returns {Promise<string | null>}
 */
export async function tokenUser(connection) {
  try {
    /** @type {{streak: {userId: string}}} */
    const { streak } = await ask(connection, { query: "query WhoAmI { streak { userId } }" });
    return streak.userId;
  } catch (error) {
    // Only a token may leave out userId.
    if (error instanceof APIError && error.code === "BAD_USER_INPUT") return null;
    throw error;
  }
}

/** @param {unknown} error */
export function isRefusedCredential(error) {
  return error instanceof APIError && error.code === "UNAUTHENTICATED";
}

/** @param {unknown} error */
export function messageOf(error) {
  // The server's own words for this are about a header, which the visitor never sees.
  if (isRefusedCredential(error)) return "That tenant does not accept this credential. Check both; a token may have expired.";
  return error instanceof Error ? error.message : String(error);
}
