import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SharedMemory } from '../../../src/engine/runtime/shared-memory.js';

it('lends no byte twice, aligns every room, and reuses all that comes back', () => {
  const step = fc.record({ length: fc.nat(9_000_000), victim: fc.nat(), kept: fc.nat(3) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40 }), (steps) => {
      const memory = new SharedMemory();
      const first = memory.take(0).buffer;
      const rooms: Uint8Array[] = [];
      for (const { length, victim, kept } of steps) {
        const room = memory.take(length);
        const overlaps = ({ buffer, byteOffset, length: other }: Uint8Array) =>
          buffer === room.buffer &&
          Math.max(byteOffset, room.byteOffset) <
            Math.min(byteOffset + other, room.byteOffset + length);
        expect([room.length, room.byteOffset % 64, rooms.some(overlaps)]).toEqual([
          length,
          0,
          false,
        ]);
        rooms.push(room);
        const at = victim % rooms.length;
        rooms[at] = memory.shrink(rooms[at]!, Math.floor((rooms[at]!.length * kept) / 3));
      }
      for (const room of rooms) memory.release(room);
      expect(memory.take(first.byteLength).buffer).toBe(first);
      memory.close();
    }),
    { numRuns: 30 },
  );
});
