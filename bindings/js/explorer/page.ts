// Joins the parts that the explorer shares with the site of one table.

import { type Catalogue, followLink } from "./actions.js";
import { addressOf } from "./address.js";
import { startBoard } from "./board.js";
import { guardDoubleClicks } from "./clicks.js";
import { byId, onClick } from "./dom.js";
import { startList } from "./list.js";
import { startNotices } from "./notice.js";
import { startPanel } from "./panel.js";
import { watch } from "./store.js";

export function start(catalogue: Catalogue): void {
  guardDoubleClicks();
  startList();
  startBoard();
  startPanel(catalogue);
  startNotices();
  watch(({ games, setup, link, loading }) => {
    const game = games.at(-1);
    byId("vacant", HTMLDivElement).hidden = game !== undefined || loading !== null;
    byId("panel", HTMLElement).inert = game === undefined;
    const address = game && !link ? addressOf(game, setup) : location.hash;
    if (address !== location.hash) history.replaceState(null, "", address);
  });

  const follow = () => followLink(catalogue);
  addEventListener("hashchange", follow);
  onClick("reopen", follow);
  follow();
}
