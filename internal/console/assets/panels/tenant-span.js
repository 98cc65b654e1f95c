// What the panels that read the tenant's activity share.

/** @import { Session } from "../session.js" */
import { addDays } from "../dates.js";

/** @param {Session} session @param {number} days */
export function lastDays({ tenant }, days) {
  return { from: addDays(tenant.today, 1 - days), to: tenant.today };
}

/** @param {Session} session */
export function needsAPIKey(session) {
  return !session.hasAPIKey && "These figures cover all users, so they need an API key. A token reads only its own user.";
}
