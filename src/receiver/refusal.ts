/** Throws unless a rule of the format holds. */
export function must(holds: unknown, fault: string): asserts holds {
  if (!holds) throw new Error(fault);
}

/** Something that only a later reader knows. It is no damage, so no other copy is tried. */
export class TooNew extends Error {
  constructor(what: string) {
    super(`this reader does not know ${what}`);
  }
}

/** Refuses by name what is not among `names`. */
export function requireListed(what: string, name: unknown, names: string[]): void {
  must(typeof name === 'string', `a ${what} is malformed`);
  if (!names.includes(name)) throw new TooNew(`the ${what} ${name}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An item that the data says is there. */
export function item<T>(list: ArrayLike<T>, index: number): T {
  const found = list[index];
  must(found !== undefined, 'an index is out of range');
  return found;
}

// These check the values that CBOR yields.

export function asCount(value: unknown, limit = Number.MAX_SAFE_INTEGER): number {
  const valid = typeof value === 'number' && Number.isInteger(value) && value >= 0;
  must(valid && value <= limit, "a number is malformed or exceeds the format's limits");
  return value;
}

export function asList(value: unknown, limit = Infinity): unknown[] {
  must(Array.isArray(value), 'a list is malformed');
  must(value.length <= limit, "a list exceeds the format's limits");
  return value;
}

export function asBytes(value: unknown): Buffer {
  must(value instanceof Uint8Array, 'a byte string is malformed');
  return Buffer.from(value.buffer, value.byteOffset, value.length);
}

export function asMap(value: unknown): Record<string, unknown> {
  must(typeof value === 'object' && value !== null, 'a map is malformed');
  return value as Record<string, unknown>;
}

export function asText(value: unknown): string {
  must(typeof value === 'string', 'a text is malformed');
  return value;
}

/** No such name leads outside the set's folder. */
export function asPartName(value: unknown): string {
  const name = asText(value);
  must(/^[0-9][0-9a-z-]{0,99}\.cfa$/.test(name), "a part's name is malformed");
  return name;
}
