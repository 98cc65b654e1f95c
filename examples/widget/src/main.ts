// The demo page reads its endpoint and token from the fragment. A real page knows the endpoint,
// and gets the token from its own backend.

import { rollcallClient } from "./client";
import { mountWidget } from "./widget";

const link = new URLSearchParams(location.hash.slice(1));
const [endpoint, token] = [link.get("endpoint"), link.get("token")];
const root = document.querySelector("main");

if (root && endpoint && token) mountWidget(root, rollcallClient(endpoint, async () => token));
addEventListener("hashchange", () => location.reload());
