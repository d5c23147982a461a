import { RetrotabError } from "../lib/index.js";

/** An error in the page's own words, with any way round it. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly remedy: { readonly command?: string; readonly retry?: () => void } = {},
  ) {
    super(message);
  }
}

export const NOT_LOADED =
  "A part of the page could not be loaded. Check the connection, and reload.";

/** Any other error than a refusal is the browser's, when it could not fetch a file of the page. */
export function problemOf(error: unknown, retry: () => void): Problem {
  if (error instanceof Problem) return error;
  if (!(error instanceof RetrotabError)) return new Problem(NOT_LOADED, { retry });
  if (error.code !== "table") return new Problem(inThePagesWords(error.message));
  return new Problem(`${error.message}. If trying again does not help, reload the page.`, {
    retry,
  });
}

/** The library's messages name its options and arguments, where the page has fields. */
export function inThePagesWords(message: string): string {
  return message
    .replaceAll("with the option header", "under First row")
    .replaceAll("with the option index", "under First column")
    .replace(/(the )?first matrix/g, "matrix A")
    .replace(/(the )?second matrix|(?<=matrix A.*)the second\b/g, "matrix B");
}
