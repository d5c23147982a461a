// Starts the page of a site that `retrotab-site` wrote, which has one table.

import { openUrl } from "../lib/index.js";
import { sourcesOf } from "./actions.js";
import { start } from "./page.js";
import { state } from "./store.js";

start({
  async find(link, { signal }) {
    link.expectOnly([]);
    const [kept] = sourcesOf(state.games);
    return kept ?? { table: await openUrl(new URL("..", import.meta.url), { signal }), fields: {} };
  },
});
