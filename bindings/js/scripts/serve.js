import { serve } from "./server.js";

try {
  const { url } = await serve(Number(process.env.PORT || 8080));
  console.log(`The explorer is at ${url} (Ctrl-C stops it)`);
} catch (error) {
  const reason = error instanceof Error ? error.message : String(error);
  console.error(`cannot serve the explorer: ${reason}\nSet PORT to a free port.`);
  process.exitCode = 1;
}
