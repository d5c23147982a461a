// Solves one recipe, off the page's thread.

import {
  type BuildOptions,
  buildStaircase,
  buildTicTacToe,
  parseMatrices,
  parseStaircase,
  RetrotabError,
  type StaircaseGame,
  type Table,
} from "../lib/index.js";
import { MAX_BYTES, type Recipe, type Reply } from "./recipe.js";

const OPTIONS: BuildOptions = {
  maxBytes: MAX_BYTES,
  onProgress: (progress) => reply({ kind: "progress", progress }),
};

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

let size: [number, number] | null = null;

function staircase(game: StaircaseGame): Promise<Table> {
  size = [game.first.length, game.first[0]?.length ?? 0];
  return buildStaircase(game, OPTIONS);
}

async function build(recipe: Recipe): Promise<Table> {
  switch (recipe.kind) {
    case "board":
      return buildTicTacToe(recipe.game, OPTIONS);
    case "contest":
      return staircase(await parseStaircase(recipe.text));
    case "matrices": {
      const { first, second, header, index } = recipe;
      return staircase(await parseMatrices(first, second, { header, index }));
    }
  }
}

addEventListener("message", ({ data }: MessageEvent<Recipe>) => {
  build(data)
    .then((table) => {
      const bytes = table.toBytes();
      reply({ kind: "solved", bytes }, [bytes.buffer]);
    })
    .catch((error: Error) => {
      const code = error instanceof RetrotabError ? error.code : null;
      reply({ kind: "failed", code, message: error.message, size });
    });
});
