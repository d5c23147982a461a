// WebAssembly turns whatever it is given into some number: 1.5 into 1, and "a" into 0.
// These checks come first, so that a wrong argument is an error and never another question.

const LARGEST_COUNT = 2 ** 32 - 1;

export function wrongType(name: string, expected: string, found: unknown): TypeError {
  return new TypeError(`expected ${expected} for ${name}, found ${describe(found)}`);
}

function describe(value: unknown): string {
  if (typeof value === "string") return `the string ${JSON.stringify(value.slice(0, 40))}`;
  if (typeof value === "bigint") return `the bigint ${value}`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function text(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw wrongType(name, "a string", value);
}

export function count(name: string, value: unknown): number {
  if (typeof value === "number" && Number.isInteger(value)) {
    if (value >= 0 && value <= LARGEST_COUNT) return value;
  }
  throw wrongType(name, "a whole number from 0 up", value);
}

export function integer(name: string, value: unknown, bits: number, sign?: "signed"): bigint {
  if (typeof value === "bigint" || (typeof value === "number" && Number.isSafeInteger(value))) {
    const whole = BigInt(value);
    if (whole === (sign ? BigInt.asIntN(bits, whole) : BigInt.asUintN(bits, whole))) return whole;
  }
  throw wrongType(name, `${sign ? "a signed" : "an unsigned"} integer of ${bits} bits`, value);
}

export function bytes(name: string, value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  // Not `instanceof`, which refuses a buffer from another frame or a test runner's sandbox.
  if (Object.prototype.toString.call(value).endsWith("ArrayBuffer]")) {
    return new Uint8Array(value as ArrayBufferLike);
  }
  throw wrongType(name, "a Uint8Array or an ArrayBuffer", value);
}

export function list(name: string, value: unknown): unknown[] {
  if (typeof value === "object" && value !== null && Symbol.iterator in value) {
    return Array.from(value as Iterable<unknown>);
  }
  throw wrongType(name, "an array", value);
}

/** Refuses a misspelt key, which would otherwise leave its default in force. */
export function options<T extends object>(name: string, value: T, keys: readonly (keyof T)[]): T {
  if (typeof value !== "object" || value === null) throw wrongType(name, "an object", value);
  const unknown = Object.keys(value).find((key) => !keys.includes(key as keyof T));
  if (unknown === undefined) return value;
  throw new TypeError(`unknown key ${JSON.stringify(unknown)} in ${name}`);
}
