// Each step of a frame, each filter and each recipe of streams, in the engine and in the receiver.
// Where both take an input, they must give the same bytes.
import assert from 'node:assert';
import type { Archive } from '../../../src/engine/archive/archive.js';
import { rebuildsOf } from '../../../src/engine/archive/catalog/wrapping.js';
import { NO_NEEDS, decodeNode } from '../../../src/engine/codecs/decode.js';
import { parseDataFrame } from '../../../src/engine/frames/data-frame.js';
import { FrameKind, contentOf, joinFrame } from '../../../src/engine/frames/frame.js';
import type { DecodeContext, FrameNode } from '../../../src/engine/frames/node.js';
import { sourceOf, type ByteSource } from '../../../src/engine/layout/byte-source.js';
import { FILTERS, filterNamed } from '../../../src/engine/wrappers/filters.js';
import { rebuiltSource } from '../../../src/engine/wrappers/rebuilt-source.js';
import { wrapperNamed } from '../../../src/engine/wrappers/registry.js';
import { decodeStep } from '../../../src/receiver/codecs/transforms.js';
import { filterNamed as receivedFilter } from '../../../src/receiver/filters/filters.js';
import { rebuildGzip } from '../../../src/receiver/gzip/recipe.js';
import { goldens } from '../archives.js';
import {
  partsOf,
  unlessRefused,
  unlessThrown,
  type Input,
  type Parts,
  type Target,
} from '../target.js';

const MOST_BYTES = 100_000;
const SEEDS_OF_A_KIND = 6;

type Fixed =
  | { kind: 'frame' }
  | { kind: 'step'; transform: string; version: number; size: number; needs: Buffer[] }
  | { kind: 'filter'; filter: string; settings: number[] }
  | { kind: 'recipe'; content: Buffer; size: number };
type Of<Kind> = Extract<Fixed, { kind: Kind }>;

const whole = (source: ByteSource) => Buffer.from(source.read(0, source.size));

function checkSame(a: Uint8Array | undefined, b: Uint8Array | undefined, fault: string) {
  assert(!a || !b || Buffer.compare(a, b) === 0, fault);
}

function contextOf(needs: Buffer[]): DecodeContext {
  return { needCount: needs.length, need: (index) => needs[index] ?? NO_NEEDS.need(index) };
}

async function runStep({ transform, version, size, needs }: Of<'step'>, { body, ...rest }: Parts) {
  const inputs = Object.values(rest);
  const stored = inputs.map((one) => ({
    transform: 'store',
    version: 1,
    size: one.length,
    body: one,
    inputs: [],
  }));
  const node = { transform, version, size, body: body!, inputs: stored };
  const decodedOver = (byte: number) =>
    unlessRefused(() => decodeNode(node, contextOf(needs), Buffer.alloc(size, byte)));
  const ours = await decodedOver(0);
  checkSame(ours, ours && (await decodedOver(0xff)), `${transform} leaves bytes unwritten.`);
  const step = {
    body: Buffer.from(body!),
    inputs: inputs.map((one) => Buffer.from(one)),
    size,
    needs: needs.map((one) => () => one),
  };
  const theirs = unlessThrown(() => decodeStep(transform, version, step));
  checkSame(ours, theirs, `The decoders differ on ${transform}.`);
}

function runFilter({ filter: name, settings }: Of<'filter'>, { stored }: Parts) {
  const filter = filterNamed(name);
  const unwrapped = unlessThrown(() => filter.unwrap(stored!, settings, MOST_BYTES));
  const viewed = unlessThrown(() => filter.decode(stored!, settings, MOST_BYTES));
  if (!unwrapped) return;
  const [content, recipe] = [Buffer.from(unwrapped.content), Buffer.from(unwrapped.recipe)];
  const room = Math.max(MOST_BYTES, stored!.length);
  checkSame(viewed, content, `${name} shows other content than it keeps.`);
  checkSame(filter.rebuild(content, settings, recipe, room), stored, `${name} loses bytes.`);
  const theirs = receivedFilter(name)(content, settings, recipe, room);
  checkSame(theirs, stored, `The receiver's ${name} loses bytes.`);
}

async function runRecipe({ content, size }: Of<'recipe'>, { recipe }: Parts) {
  const source = rebuiltSource(wrapperNamed('gzip'), sourceOf(recipe!), sourceOf(content), size);
  const read = (offset: number, length: number) => content.subarray(offset, offset + length);
  const theirs = unlessThrown(() =>
    Buffer.concat([...rebuildGzip(recipe!, { size: content.length, read })]),
  );
  checkSame(await unlessRefused(() => whole(source)), theirs, 'The decoders differ on a recipe.');
}

function* stepsOf(node: FrameNode, needs: Buffer[]): Generator<Input<Fixed>> {
  for (const input of node.inputs) yield* stepsOf(input, needs);
  const { transform, version, size, body } = node;
  if (size > MOST_BYTES) return;
  const inputs = node.inputs.map((input, index) => [
    transform === 'chunks' && index === 0 ? 'recipe.cbor' : `input ${index}`,
    decodeNode(input, contextOf(needs)),
  ]);
  const parts = partsOf({ body, ...Object.fromEntries(inputs) });
  yield {
    name: `${transform} ${version}`,
    fixed: { kind: 'step', transform, version, size, needs },
    parts,
  };
}

/** Notes each chunk that a filter rebuilds while `action` runs. */
function chunksOf(action: () => void) {
  const found: Input<Fixed>[] = [];
  const originals = FILTERS.map((filter) => {
    const { name, rebuild } = filter;
    filter.rebuild = (content, settings, ...rest) => {
      const stored = rebuild.call(filter, content, settings, ...rest);
      found.push({
        name,
        fixed: { kind: 'filter', filter: name, settings: [...settings] },
        parts: partsOf({ stored }),
      });
      return stored;
    };
    return rebuild;
  });
  action();
  FILTERS.forEach((filter, index) => (filter.rebuild = originals[index]!));
  return found;
}

function* seedsOf(archive: Archive): Generator<Input<Fixed>> {
  const { frames, catalog, last } = archive;
  for (const number of Array(last.commit.frameCount).keys()) {
    const { root, needs } = frames.parse(number);
    yield* chunksOf(() => frames.decodeInto(number));
    yield* stepsOf(
      root,
      needs.map((need) => Buffer.from(frames.decode(need))),
    );
    const content = contentOf(frames.bytes(number));
    if (content.length < 2000)
      yield { name: 'frame', fixed: { kind: 'frame' }, parts: partsOf({ content }) };
  }
  for (const { content } of catalog.entries()) {
    const [innermost] = content ? rebuildsOf(content) : [];
    if (!innermost) continue;
    const fixed = {
      kind: 'recipe',
      content: whole(archive.source(content!.extents)),
      size: innermost.size,
    } as const;
    yield { name: 'recipe', fixed, parts: { recipe: whole(archive.source(innermost.recipe)) } };
  }
}

export const target: Target<Fixed> = {
  *seeds() {
    for (const [, archive] of goldens()) {
      const counts = new Map<string, number>();
      for (const seed of seedsOf(archive)) {
        const kind = JSON.stringify([seed.name, 'settings' in seed.fixed && seed.fixed.settings]);
        counts.set(kind, 1 + (counts.get(kind) ?? 0));
        if (counts.get(kind)! <= SEEDS_OF_A_KIND) yield seed;
      }
    }
  },
  async run({ fixed, parts }) {
    if (fixed.kind === 'step') return runStep(fixed, parts);
    if (fixed.kind === 'filter') return runFilter(fixed, parts);
    if (fixed.kind === 'recipe') return runRecipe(fixed, parts);
    const frame = joinFrame(FrameKind.data, [parts.content!]);
    await unlessRefused(() => decodeNode(parseDataFrame(frame).root));
  },
};
