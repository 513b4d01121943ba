// Salvage and repair. Frames are damaged, moved and cut, and repair data may lie under sound digests.
import assert from 'node:assert';
import * as fs from 'node:fs';
import { HEADER_BYTES } from '../../../src/engine/archive/header.js';
import { walkFrames } from '../../../src/engine/archive/salvage/walk-frames.js';
import { FrameKind, kindOf, readPrefix, seal, unsealed } from '../../../src/engine/frames/frame.js';
import { goldens, hashesIn, readEveryWay } from '../archives.js';
import type { Parts, Target } from '../target.js';

const MOST_BYTES = 35_000;
const LYING: number[] = [FrameKind.parity, FrameKind.commit];

interface Fixed {
  sound: Buffer;
  hashes: string[];
  lies: boolean;
}

export const target: Target<Fixed> = {
  *seeds() {
    for (const [name, archive] of goldens(MOST_BYTES)) {
      if (archive.last.commit.root.parity === 0) continue;
      const sound = fs.readFileSync(archive.path);
      // Each part is named by its offset, which also keeps them in order.
      const parts: Parts = { 0: sound.subarray(0, HEADER_BYTES) };
      for (const { at, length } of walkFrames(archive.stored.drive))
        parts[at] = sound.subarray(at, at + length);
      const fixed = { sound, hashes: hashesIn(archive), lies: false };
      yield { name, fixed, parts };
      // Repair data is read closely only where something is wrong.
      const first = Buffer.from(parts[HEADER_BYTES]!).fill(0, 10, 30);
      const damaged: Parts = { ...parts, [HEADER_BYTES]: first };
      yield { name: `${name}, lying`, fixed: { ...fixed, lies: true }, parts: damaged };
      const unlisted = Object.entries(damaged).map(([at, frame]) => [
        at,
        kindOf(frame) === FrameKind.root ? Buffer.alloc(frame.length) : frame,
      ]);
      yield {
        name: `${name}, without roots`,
        fixed: { ...fixed, lies: true },
        parts: Object.fromEntries(unlisted),
      };
    }
  },

  async run({ fixed: { sound, hashes, lies }, parts }) {
    const frames = Object.entries(parts).map(([at, frame]) => {
      const isResealed =
        lies && readPrefix(frame)?.length === frame.length && LYING.includes(kindOf(frame));
      return isResealed ? seal(unsealed(Buffer.from(frame)), Number(at)) : frame;
    });
    const bytes = Buffer.concat(frames);
    const { isPromised, mended } = await readEveryWay(bytes, hashes);
    assert(mended || !isPromised || lies, 'verify promised what repair did not mend.');
    // Where the last commit is lost without a trace, the one before is all that there is.
    const isSound = mended
      ?.subarray(HEADER_BYTES)
      .equals(sound.subarray(HEADER_BYTES, mended.length));
    assert(!mended || isSound || lies, 'repair passed other bytes off as whole.');
  },
};
