import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, test } from "node:test";
import { cacheExchange, Client, fetchExchange } from "@urql/core";
import { persistedExchange } from "@urql/exchange-persisted";
import { keyOf, midday, startServer, tokenFor } from "../support/server.js";

const server = await startServer({ shop: midday(), gym: midday() });
after(() => server.stop());

function urql(tenant, credential, exchanges) {
  const calls = [];
  const client = new Client({
    url: server.endpoint(tenant),
    exchanges: [...exchanges, fetchExchange],
    fetchSubscriptions: true,
    fetchOptions: { headers: { authorization: `Bearer ${credential}` } },
    fetch: async (url, init) => {
      // In Node.js, aborting a stream makes urql reject a promise that nobody can catch.
      const response = await fetch(url, { ...init, signal: undefined });
      const sent = init.body ? JSON.parse(init.body) : Object.fromEntries(new URL(url).searchParams);
      calls.push({ summary: `${init.method} ${sent.query ? "text" : "hash"}`, response });
      return response;
    },
  });
  return { client, calls, summaries: () => calls.map((call) => call.summary) };
}

function get(tenant, parameters, credential = keyOf(tenant)) {
  return fetch(`${server.endpoint(tenant)}?${new URLSearchParams(parameters)}`, { headers: { authorization: `Bearer ${credential}` } });
}

const hashOf = (query) => JSON.stringify({ persistedQuery: { version: 1, sha256Hash: createHash("sha256").update(query).digest("hex") } });

test("urql reads by GET, writes by POST, and reads again after the write", async () => {
  const { client, calls, summaries } = urql("shop", await tokenFor("ann"), [cacheExchange]);
  const read = async () => (await client.query("{ streak { id current } }")).data.streak.current;

  assert.equal(await read(), 0);
  await client.mutation("mutation { checkIn { streak { id } } }");
  assert.equal(await read(), 1);
  assert.deepEqual(summaries(), ["GET text", "POST text", "GET text"]);
  assert.equal(calls[0].response.headers.get("cache-control"), "no-store");
});

test("urql sees an error's code", async () => {
  const { client } = urql("shop", await tokenFor("ann"), []);
  const { error } = await client.query('{ streak(userId: "someone else") { current } }');
  assert.equal(error.graphQLErrors[0].extensions.code, "FORBIDDEN");
});

test("urql follows a subscription by server-sent events", { timeout: 20_000 }, async () => {
  const { client } = urql("shop", await tokenFor("sue"), []);
  const seen = [];
  await new Promise((resolve, reject) => {
    const following = client.subscription("subscription { userChanged { streak { current } } }").subscribe(({ data, error }) => {
      if (error) return reject(error);
      seen.push(data.userChanged.streak.current);
      if (seen.length === 1) return server.checkIn("shop", "sue").catch(reject);
      following.unsubscribe();
      resolve();
    });
  });
  assert.deepEqual(seen, [0, 1]);
});

for (const [method, preferGetForPersistedQueries] of [["GET", true], ["POST", false]]) {
  test(`a persisted query's text is sent once, by ${method}`, async () => {
    const { client, summaries } = urql("shop", keyOf("shop"), [persistedExchange({ preferGetForPersistedQueries })]);
    const query = `query By${method}($user: ID) { streak(userId: $user) { userId } }`;
    for (const user of ["one", "two"]) {
      const { data, error } = await client.query(query, { user });
      assert.ifError(error);
      assert.equal(data.streak.userId, user);
    }
    assert.deepEqual(summaries().map((summary) => summary.split(" ")[1]), ["hash", "text", "hash"]);
    assert.equal(summaries()[2], `${method} hash`);
  });
}

test("one tenant's persisted query is unknown to another, and needs a credential", async () => {
  const query = "query ShopOnly { tenant { id } }";
  const extensions = hashOf(query);
  await get("shop", { query, extensions });

  assert.deepEqual(await (await get("shop", { extensions })).json(), { data: { tenant: { id: "shop" } } });
  assert.equal((await (await get("gym", { extensions })).json()).errors[0].message, "PersistedQueryNotFound");
  assert.equal((await get("shop", { extensions }, keyOf("gym"))).status, 401);
});

test("a text is not stored under another text's hash", async () => {
  const extensions = hashOf("query Honest { tenant { id } }");
  const refused = await (await get("shop", { query: "{ tenant { timezone } }", extensions })).json();
  assert.match(refused.errors[0].message, /hash/i);
  assert.equal((await (await get("shop", { extensions })).json()).errors[0].message, "PersistedQueryNotFound");
});

test("a persisted mutation does not run by GET", async () => {
  const query = 'mutation { checkIn(userId: "by-get") { date } }';
  const extensions = hashOf(query);
  assert.equal((await get("shop", { query, extensions })).status, 405);
  assert.equal((await (await get("shop", { extensions })).json()).data, undefined);
  assert.equal((await server.ask("shop", '{ streak(userId: "by-get") { total } }')).streak.total, 0);
});
