// The numbers and byte strings of which filters make their recipes.

const DIGIT = 0x80;
const MAX_DIGITS = 5;

/** Unsigned LEB128. */
export function numberField(value: number): Uint8Array {
  const digits: number[] = [];
  for (; value >= DIGIT; value = Math.floor(value / DIGIT)) digits.push(DIGIT + (value % DIGIT));
  return Uint8Array.of(...digits, value);
}

/** The bytes, after their length. */
export function sizedField(bytes: Uint8Array): Uint8Array[] {
  return [numberField(bytes.length), bytes];
}

export class FieldReader {
  private at = 0;

  constructor(private readonly recipe: Uint8Array) {}

  get isAtEnd(): boolean {
    return this.at === this.recipe.length;
  }

  bytes(count: number): Uint8Array {
    if (count > this.recipe.length - this.at) throw new Error('its recipe ends too soon');
    return this.recipe.subarray(this.at, (this.at += count));
  }

  number(): number {
    for (let digits = 0, value = 0; digits < MAX_DIGITS; digits++) {
      const byte = this.recipe[this.at++];
      if (byte === undefined) throw new Error('its recipe ends too soon');
      value += (byte % DIGIT) * DIGIT ** digits;
      if (byte < DIGIT) return value;
    }
    throw new Error('its recipe has a number that is too long');
  }

  sized(): Uint8Array {
    return this.bytes(this.number());
  }

  rest(): Uint8Array {
    return this.bytes(this.recipe.length - this.at);
  }
}
