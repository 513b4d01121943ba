import { FrameStore } from '../../archive/frame-store.js';
import { loadAddon } from '../../base/addon.js';
import { ColdframeError } from '../../base/errors.js';
import { decodeNode } from '../../codecs/decode.js';
import type { GpuCodec, GpuDecodeTile, GpuEncodeTile } from '../../codecs/gpu-codec.js';
import { GPU_CODECS } from '../../codecs/registry.js';
import type { GpuEncoded } from '../pack/check-block.js';
import type { DecodedFrame } from '../restore/decoded-frames.js';
import type { DecodeRequest } from '../restore/stream-tasks.js';

let native: never;

/** Runs each codec once, on all of its tiles. A tile that no codec takes gets no result. */
function byCodec<Tile, Result>(
  tiles: Tile[],
  takes: (codec: GpuCodec, tile: Tile) => boolean,
  run: (codec: GpuCodec, taken: Tile[]) => Result[],
): { result?: Result; ms: number }[] {
  const outcomes = new Map<Tile, { result?: Result; ms: number }>();
  for (const codec of GPU_CODECS) {
    const taken = tiles.filter((tile) => takes(codec, tile));
    if (taken.length === 0) continue;
    const started = performance.now();
    const results = run(codec, taken);
    const ms = (performance.now() - started) / taken.length;
    taken.forEach((tile, index) => outcomes.set(tile, { result: results[index], ms }));
  }
  return tiles.map((tile) => outcomes.get(tile) ?? { ms: 0 });
}

/** Undefined for a frame that is damaged or has no kernels: the CPU deals with both. */
function readTile({
  frames,
  frame,
  buffer,
}: DecodeRequest): (GpuDecodeTile & { codec: GpuCodec }) | undefined {
  try {
    const { root } = FrameStore.of(frames).parse(frame);
    const codec = GPU_CODECS.find(
      ({ transform }) => transform.name === root.transform && transform.version === root.version,
    );
    if (!codec || root.size > buffer.length) return undefined;
    const inputs = root.inputs.map((input) => decodeNode(input));
    return { codec, body: root.body, inputs, output: buffer.subarray(0, root.size) };
  } catch (error) {
    if (error instanceof ColdframeError) return undefined;
    throw error;
  }
}

/** What the thread that owns the GPU does. A task throws if the device fails. */
export const GPU_TASKS = {
  /** Returns the card's name, once it has passed the self-test. */
  open(addonName: string): string {
    const loaded = loadAddon(addonName) as { openDevice(): string };
    native = loaded as never;
    return loaded.openDevice();
  },

  encode(tiles: GpuEncodeTile[]): (GpuEncoded | undefined)[] {
    return byCodec(
      tiles,
      (codec, { mode }) => codec.modes.includes(mode),
      (codec, taken) => codec.encode(native, taken),
    ).map(({ result, ms }) => result && { encoded: result, encodeMs: ms });
  },

  decode(tasks: DecodeRequest[]): (DecodedFrame | 'refused' | undefined)[] {
    const tiles = tasks.map(readTile);
    return byCodec(
      tiles,
      (codec, tile) => tile?.codec === codec,
      (codec, taken) =>
        codec.decode(
          native,
          taken.filter((tile) => !!tile),
        ),
    ).map(({ result, ms }, index) => {
      const bytes = tiles[index]?.output;
      return bytes && (result ? { bytes, recoveryMs: ms } : 'refused');
    });
  },
};
