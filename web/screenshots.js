// Photographs the console over a seeded tenant: node screenshots.js FOLDER

import { join } from "node:path";
import { addDays } from "../internal/console/assets/dates.js";
import { launchBrowser, openPage } from "./support/browser.js";
import { ALL_RULES, openConsole } from "./support/console.js";
import { startServer } from "./support/server.js";

const TENANT = "fitness";
const TODAY = `${new Date().getUTCFullYear() + 1}-03-23`;

/** @param {number} seed @returns {() => number} */
function randomFrom(seed) {
  let state = seed * 7919;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** @param {number} daysAgo */
const ago = (daysAgo) => addDays(TODAY, -daysAgo);

/** The dates from daysAgo to today that keep accepts. @param {number} daysAgo @param {(daysAgo: number, sunday: boolean) => boolean} keep */
function history(daysAgo, keep) {
  const all = Array.from({ length: daysAgo + 1 }, (_, index) => daysAgo - index);
  return all.filter((n) => keep(n, new Date(ago(n)).getUTCDay() === 0)).map(ago);
}

/** @param {Awaited<ReturnType<typeof startServer>>} server */
async function seed(server) {
  const crowd = Array.from({ length: 160 }, (_, index) => {
    const random = randomFrom(index + 1);
    const [joined, habit, stays] = [Math.floor(random() * 100), 0.5 + random() * 0.48, random() * 200];
    const dates = history(joined, (n, sunday) => n === joined || (joined - n < stays && random() < habit * (sunday ? 0.5 : 1)));
    return server.checkIn(TENANT, `user-${1000 + index * 37}`, dates);
  });
  await Promise.all(crowd);

  const random = randomFrom(99);
  /** @param {number} daysAgo @param {string} field */
  const change = (daysAgo, field) => server.ask(TENANT, `mutation { ${field} { userErrors { code } } }`, { now: `${ago(daysAgo)}T12:00:00Z` });
  await change(340, `excuse(userId: "alice", from: "${ago(220)}", to: "${ago(209)}")`);
  await change(340, `excuse(userId: "alice", from: "${ago(14)}", to: "${ago(13)}")`);
  const away = (/** @type {number} */ n) => n <= 220 && n >= 209;
  await server.checkIn(TENANT, "alice", history(340, (n, sunday) => n > 60 && !sunday && !away(n) && random() < 0.86));
  await server.checkIn(TENANT, "alice", history(60, (n, sunday) => n > 0 && !sunday && ![20, 19, 14, 13, 7, 6].includes(n)));
  await change(0, `makeUp(userId: "alice", date: "${ago(6)}")`);
}

const VIEWS = {
  console: { viewport: { width: 1200, height: 992 } },
  light: { fullPage: true },
  dark: { fullPage: true, colorScheme: "dark" },
  phone: { fullPage: true, viewport: { width: 375, height: 760 } },
};

const server = await startServer({ [TENANT]: { sandbox: true, timezone: "Europe/Berlin", rules: ALL_RULES } });
const browser = await launchBrowser();
try {
  await seed(server);
  for (const [name, { fullPage, ...options }] of Object.entries(VIEWS)) {
    const { page } = await openPage(browser, { now: `${TODAY}T13:00:00Z`, ...options });
    await openConsole(page, server, TENANT);
    await page.screenshot({ path: join(process.argv[2] ?? "dist", `${name}.png`), fullPage });
  }
} finally {
  await browser.close();
  await server.stop();
}
