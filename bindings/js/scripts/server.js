import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import sirv from "sirv";

/**
 * Serves the built site, to this machine alone.
 *
 * @param {number} port 0 takes any free port.
 * @param {string} [site] The folder to serve.
 * @returns {Promise<{ url: string, server: import("node:http").Server }>}
 */
export async function serve(port, site = fileURLToPath(new URL("../dist", import.meta.url))) {
  const server = createServer(sirv(site, { dev: true })).listen(port, "127.0.0.1");
  await once(server, "listening");
  const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://${bound.address}:${bound.port}/`, server };
}
