// GraphiQL's files, from the same npm releases that the CDN serves.

import { copyFileSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { MODULES } from "./server.js";

const FILES = [
  "graphiql/graphiql.min.js",
  "graphiql/graphiql.min.css",
  "react/umd/react.production.min.js",
  "react-dom/umd/react-dom.production.min.js",
];

/** Returns a folder for --playground-assets. */
export function assetsFolder() {
  const dir = join(MODULES, ".cache/graphiql");
  mkdirSync(dir, { recursive: true });
  for (const file of FILES) copyFileSync(join(MODULES, file), join(dir, basename(file)));
  return dir;
}

export const CDN = "https://cdn.jsdelivr.net/npm/**";

/** Answers a request for the CDN, without making it. */
export function answerAsCDN(route) {
  const file = new URL(route.request().url()).pathname.replace(/^\/npm\/([^@]+)@[^/]+/, "$1");
  return route.fulfill({ path: join(MODULES, file), headers: { "Access-Control-Allow-Origin": "*" } });
}
