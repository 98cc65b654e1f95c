import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serverAudits } from "graphql-http";
import { keyOf, startServer } from "../support/server.js";

const server = await startServer({ shop: {} });
after(() => server.stop());

const audits = serverAudits({
  url: server.endpoint("shop"),
  fetchFn: (url, init) => fetch(url, { ...init, headers: { ...init?.headers, authorization: `Bearer ${keyOf("shop")}` } }),
});

test("graphql-http has 61 server audits", () => assert.equal(audits.length, 61));

for (const { id, name, fn } of audits) {
  test(`${id} ${name}`, async () => {
    const { status, reason } = await fn();
    assert.equal(status, "ok", reason);
  });
}
