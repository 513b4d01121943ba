import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SharedMemory } from '../../../src/engine/runtime/shared-memory.js';

it('lends no byte twice, aligns every buffer, and reuses all that comes back', () => {
  const step = fc.record({ length: fc.nat(9_000_000), victim: fc.nat(), kept: fc.nat(3) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40 }), (steps) => {
      const memory = new SharedMemory();
      const first = memory.take(0).buffer;
      const buffers: Uint8Array[] = [];
      for (const { length, victim, kept } of steps) {
        const buffer = memory.take(length);
        const overlaps = ({ buffer, byteOffset, length: other }: Uint8Array) =>
          buffer === buffer.buffer &&
          Math.max(byteOffset, buffer.byteOffset) <
            Math.min(byteOffset + other, buffer.byteOffset + length);
        expect([buffer.length, buffer.byteOffset % 64, buffers.some(overlaps)]).toEqual([
          length,
          0,
          false,
        ]);
        buffers.push(buffer);
        const at = victim % buffers.length;
        buffers[at] = memory.shrink(buffers[at]!, Math.floor((buffers[at]!.length * kept) / 3));
      }
      for (const buffer of buffers) memory.release(buffer);
      expect(memory.take(first.byteLength).buffer).toBe(first);
      memory.close();
    }),
    { numRuns: 30 },
  );
});
