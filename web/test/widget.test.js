import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, pageFor, shows } from "../support/browser.js";
import { midday, ROOT, startServer, tokenFor } from "../support/server.js";

const WIDGET = join(ROOT, "examples/widget");
execFileSync("npm", ["run", "--silent", "build", "--", "--log-level=warning"], { cwd: WIDGET, stdio: "inherit" });

const site = createServer((request, response) => {
  const [file, type] = request.url === "/main.js" ? ["main.js", "text/javascript"] : ["index.html", "text/html"];
  response.setHeader("Content-Type", type).end(readFileSync(join(WIDGET, "dist", file)));
});
await once(site.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${site.address().port}`;

const rules = { makeUp: { windowDays: 7 }, rewards: { daily: { item: "points", amounts: [10] } } };
const server = await startServer({
  shop: { ...midday(), sandbox: true, allowedOrigins: [origin], rules },
  elsewhere: { allowedOrigins: ["https://shop.example"] },
});
const browser = await launchBrowser();
after(() => Promise.all([browser.close(), server.stop(), site.close()]));

/** Opens the widget. `operations` are the names of what it sends over HTTP. */
async function openWidget(page, user, tenant = "shop") {
  const operations = [];
  page.on("request", (request) => request.method() === "POST" && operations.push(request.postDataJSON().operationName));
  await page.goto(`${origin}/#endpoint=${server.endpoint(tenant)}&token=${await tokenFor(user)}`);
  return { operations, heading: page.getByRole("heading"), status: page.getByRole("status") };
}

const withoutSubscription = (page) => page.routeWebSocket(/graphql/, () => {});

test("checkIn updates the cache, with no refetch and no subscription", async (t) => {
  const { page } = await pageFor(t, browser);
  await withoutSubscription(page);
  const { operations, heading, status } = await openWidget(page, "ann");
  await shows(heading, "0-day streak");

  await page.getByRole("button", { name: "Check in" }).click();
  await shows(heading, "1-day streak");
  await shows(status, "+10 points");
  assert.equal(await page.getByRole("button", { name: /: checked in$/ }).count(), 1);
  assert.deepEqual(operations, ["Widget", "CheckIn"]);
});

test("a second tab follows by subscription", async (t) => {
  const { page, context } = await pageFor(t, browser);
  const other = await context.newPage();
  const firstUpdate = new Promise((resolve) =>
    other.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => payload.includes("userChanged") && resolve())),
  );
  const second = await openWidget(other, "ben");
  await shows(second.heading, "0-day streak");
  await firstUpdate;

  await openWidget(page, "ben");
  await page.getByRole("button", { name: "Check in" }).click();
  await shows(second.heading, "1-day streak");
  assert.deepEqual(second.operations, ["Widget"]);
});

test("a slow first answer does not hide a later check-in", async (t) => {
  const { page } = await pageFor(t, browser);
  let sockets = 0;
  page.on("websocket", () => sockets++);
  const held = new Promise((resolve) => page.route(server.endpoint("shop"), resolve));
  const { heading } = await openWidget(page, "dot");
  const route = await held;
  const stale = await route.fetch();
  await server.checkIn("shop", "dot");
  assert.equal(sockets, 0, "an update would be overwritten by the older answer");
  await route.fulfill({ response: stale });
  await shows(heading, "1-day streak");
});

test("a missed day can be made up", async (t) => {
  const { page } = await pageFor(t, browser, { now: "2030-03-14T12:00:00Z" });
  await withoutSubscription(page);
  const { operations } = await openWidget(page, "cy");
  await page.getByRole("button", { name: "Make up 2030-03-11" }).click();
  await page.getByRole("button", { name: "2030-03-11: made up" }).waitFor();
  assert.deepEqual(operations, ["Widget", "MakeUp"]);
});

test("a tenant that does not list the origin gives the page nothing", async (t) => {
  const { page } = await pageFor(t, browser);
  const { heading, status } = await openWidget(page, "ann", "elsewhere");
  await shows(status, "Failed to fetch");
  assert.equal(await heading.count(), 0);
});
