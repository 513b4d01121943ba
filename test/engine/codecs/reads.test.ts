import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addon } from '../../../src/engine/base/addon.js';
import { decodeNode } from '../../../src/engine/codecs/decode.js';
import { readsEncoder } from '../../../src/engine/codecs/reads/encoder.js';
import { treeBodyBytes, type FrameNode } from '../../../src/engine/frames/node.js';
import { BLOCK_BYTES, type ReadsShape } from '../../../src/engine/layout/shape.js';
import { decodedByReceiver } from '../../receiver/decoders.js';
import { gnuGzip, isInstalled, tool } from '../../support/compressors.js';
import { noise } from '../../support/files.js';
import { catText, packed } from '../../support/genomes.js';
import { FASTQ_FORMS, RARE_FASTQ_FORMS, fastq, sam, sequencingRun } from '../../support/reads.js';

type Syntax = ReadsShape['syntax'];

const hasSamtools = isInstalled('samtools');
const bamOf = (text: string) => tool('samtools', 'view', '--no-PG', '-b')(Buffer.from(text));
const run = sequencingRun({ pairs: 400, genomeBases: 5000 });
const few = sequencingRun({ pairs: 20, genomeBases: 600 });

function encoded(input: string | Buffer, syntax: Syntax = 'fastq') {
  const bytes = typeof input === 'string' ? Buffer.from(input, 'latin1') : input;
  const shape = { kind: 'reads', syntax } as const;
  const { root } = readsEncoder.encode({ bytes, shape, cuts: [bytes.length] }, {});
  expect(bytes.equals(decodeNode(root))).toBe(true);
  return { bytes, root, size: treeBodyBytes(root), unparsed: root.inputs[0]?.size ?? 0 };
}

function agreed(input: string | Buffer, syntax?: Syntax) {
  const result = encoded(input, syntax);
  expect(decodedByReceiver(result.root).equals(result.bytes)).toBe(true);
  return result;
}

describe('FASTQ', () => {
  it.each(Object.entries(FASTQ_FORMS))('takes about a clean size: %s', (_, write) => {
    expect(encoded(write(run)).size).toBeLessThan(1.02 * encoded(fastq(run)).size);
    expect(agreed(write(few)).unparsed).toBeLessThan(250);
  });

  it.each(Object.entries(RARE_FASTQ_FORMS))('takes nearly a clean size: %s', (_, write) => {
    expect(encoded(write(run)).size).toBeLessThan(1.03 * encoded(fastq(run)).size);
    expect(agreed(write(few)).unparsed).toBe(0);
  });

  it('has the same bytes under every instruction set', () => {
    const long = sequencingRun({ pairs: 6, length: 700, deletionSpacing: 9 });
    const bodies = addon()
      .instructionSets()
      .map((name) => {
        addon().useInstructionSet(name);
        return Buffer.from(encoded(fastq([...run, ...long])).root.body).toString('latin1');
      });
    expect(new Set(bodies).size).toBe(1);
  });

  it('gains from the overlaps of reads, on both strands', () => {
    const apart = sequencingRun({ pairs: 400, genomeBases: 2_000_000 });
    const saved = encoded(fastq(apart)).size - agreed(fastq(run)).size;
    expect((8 * saved) / (100 * run.length)).toBeGreaterThan(0.8);
  });

  it('gains from the name and bases of a mate, however far back it is', () => {
    const apart = sequencingRun({ pairs: 400, genomeBases: 2_000_000 });
    const [first, second] = [0, 1].map((mate) => fastq(apart.filter((_, at) => at % 2 === mate)));
    const saved = encoded(first!).size + encoded(second!).size - agreed(first! + second!).size;
    expect(saved / 400).toBeGreaterThan(10);
  });

  it('knows the mates that fastq-dump numbers after a second dot', () => {
    const apart = sequencingRun({ pairs: 200, genomeBases: 2_000_000 });
    const sizeWith = (separator: string) => {
      const nameOf = (at: number) => `SRR9.${(at >> 1) + 1}${separator}${(at % 2) + 1}`;
      return encoded(fastq(apart.map((read, at) => ({ ...read, name: nameOf(at) })))).size;
    };
    expect(sizeWith('.')).toBeLessThan(sizeWith('/') + 20);
  });

  it('follows long reads across their deletions', () => {
    const long = (genomeBases: number) =>
      fastq(sequencingRun({ pairs: 6, length: 5000, genomeBases, deletionSpacing: 60 }));
    const saved = encoded(long(1_000_000)).size - agreed(long(11_000)).size;
    expect((8 * saved) / 60_000).toBeGreaterThan(0.7);
  });

  it('spends next to nothing on qualities that are all the same', () => {
    const firsts = run.filter(({ isReverse }) => !isReverse);
    const reads = firsts.map(({ name }) => `@${name}\n${'N'.repeat(500)}\n+\n${'I'.repeat(500)}\n`);
    const names = firsts.map(({ name }) => `@${name}\n\n+\n\n`);
    expect(encoded(reads.join('')).size).toBeLessThan(encoded(names.join('')).size + 200);
  });

  it('spends little more on a UUID than its random bits', () => {
    const uuids = Array.from({ length: 1000 }, (_, seed) =>
      noise(15, seed)
        .toString('hex')
        .replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-a$4-'),
    );
    const { size } = agreed(uuids.map((uuid) => `@${uuid} ch=1\nA\n+\nI\n`).join(''));
    expect(size / uuids.length).toBeLessThan(16.5);
  });

  it('keeps any bytes in names, bases and qualities', () => {
    const line = (seed: number) =>
      noise(700, seed)
        .toString('latin1')
        .replace(/[\r\n]/g, '0');
    const names = ['', 'r007', 'r010', 'r1000', 'r4294967296', 'r999999999', 'r0', line(9)];
    const text = names.map((name, at) => `@${name}\nA${line(at)}\n+\nI${line(at + 20)}\n`).join('');
    expect(agreed(text).unparsed).toBe(0);
  });
});

describe('alignments', () => {
  const text = sam(run);

  it('are all taken from SAM, and cost little more than their reads', () => {
    const { size, unparsed } = agreed(text, 'sam');
    expect(unparsed).toBe(text.indexOf('M01'));
    expect(size).toBeLessThan(1.35 * encoded(fastq(run)).size);
  });

  it.skipIf(!hasSamtools)('are all taken from BAM, from any place on', () => {
    const content = gunzipSync(bamOf(text));
    const { size, unparsed } = agreed(content, 'bam');
    expect(unparsed).toBe(content.indexOf('M01') - 36);
    expect(size).toBeLessThan(1.02 * encoded(text, 'sam').size);
    expect(encoded(content.subarray(10_001, -77), 'bam').unparsed).toBeLessThan(800);
  });

  it('code the bases and qualities of a read once, however many places it has', () => {
    const reversed = (text: string) => Array.from(text).reverse().join('');
    const placed = (places: number) =>
      run.slice(0, 200).flatMap((_, index) => {
        const pair = index % 2 === 0 ? run.slice(index, index + 2) : [];
        return Array.from({ length: places }, (_, place) =>
          pair.map(({ name, bases, qualities }) => {
            const other = reversed(bases).replace(
              /[ACGT]/g,
              (base) => 'TGCA'['ACGT'.indexOf(base)]!,
            );
            const calls = place % 3 === 1 ? [other, reversed(qualities)] : [bases, qualities];
            const flag = (place > 0 ? 256 : 0) + (place % 3 === 1 ? 16 : 0);
            const position = 1 + 1000 * index + 7_000_000 * place;
            const fields = [name.split(' ')[0], flag, 'chr1', position, 3, `${bases.length}M`];
            return `${[...fields, '*', 0, 0, ...calls].join('\t')}\n`;
          }),
        ).flat();
      });
    const [once, often] = [1, 5].map((places) => agreed(placed(places).join(''), 'sam').size);
    expect((often! - once!) / (4 * 200)).toBeLessThan(5);
  });

  it('cost no more where each line ends in a tab', () => {
    const { size } = agreed(text.replaceAll('\n', '\t\n'), 'sam');
    expect(size).toBeLessThan(encoded(text, 'sam').size + 30);
  });

  it('stay as they are where SAM spells a number in another way', () => {
    const line = (position: string) => `r\t0\tc\t${position}\t9\t2M\tc\t0\t0\tAC\t*\r\n`;
    expect(agreed(line('7') + line('007') + line('8'), 'sam').unparsed).toBe(line('007').length);
  });
});

describe.each<[Syntax, () => Buffer]>([
  ['fastq', () => Buffer.from(fastq(few))],
  [
    'fastq',
    () =>
      Buffer.from(
        Object.values(RARE_FASTQ_FORMS)
          .map((write) => write(few.slice(0, 9)))
          .join(''),
      ),
  ],
  ['sam', () => Buffer.from(sam(few))],
  ...(hasSamtools ? [['bam', () => gunzipSync(bamOf(sam(few)))] as [Syntax, () => Buffer]] : []),
])('with bytes changed, %s', (syntax, make) => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 20 });
  const edited = (bytes: Uint8Array, changes: [number, number][]) => {
    const copy = Buffer.from(bytes);
    for (const [at, byte] of changes) copy[at % copy.length] = byte;
    return copy;
  };

  it('comes back from both decoders', () => {
    const source = make();
    fc.assert(
      fc.property(edits, (changes) => void agreed(edited(source, changes), syntax)),
      { numRuns: 15 },
    );
  });

  it('has a frame that both decoders refuse, or read alike', () => {
    const { root } = encoded(make(), syntax);
    const outcome = (decode: (node: FrameNode) => Uint8Array, body: Buffer) => {
      try {
        return Buffer.from(decode({ ...root, body })).toString('latin1');
      } catch {
        return 'refused';
      }
    };
    fc.assert(
      fc.property(edits, (changes) => {
        const body = edited(root.body, changes.slice(0, 1));
        expect(outcome(decodeNode, body)).toBe(outcome(decodedByReceiver, body));
      }),
      { numRuns: 25 },
    );
  });
});

describe('a job', () => {
  const modesOf = ({ entries }: Awaited<ReturnType<typeof packed>>) =>
    entries.map(({ format, mode }) => `${format.split(' ')[0]} ${mode}`);

  it('chooses the mode for every form, and inside gzip', async () => {
    const forms = Object.entries(FASTQ_FORMS).map(([name, write]) => [`${name}.fq`, write(few)]);
    const long = fastq(sequencingRun({ pairs: 1, length: 20_000, genomeBases: 50_000 }));
    const files = {
      ...Object.fromEntries(forms),
      'long.txt': long,
      'run.fq.gz': gnuGzip()(Buffer.from(fastq(run))),
    };
    expect(new Set(modesOf(await packed(files)))).toEqual(new Set(['FASTQ reads']));
  });

  it.skipIf(!hasSamtools)('rebuilds a BAM bit for bit from its records', async () => {
    const text = sam(run);
    const archive = await packed({ 'a.bam': bamOf(text), 'b.sam': text.replace(/^@.*\n/gm, '') });
    expect(modesOf(archive)).toEqual(['BAM reads', 'SAM reads']);
    expect(archive.bytes / 2).toBeLessThan(0.8 * gzipSync(text).length);
  });

  it('cuts a long file inside a record, and reads a range across the cut', async () => {
    const text = fastq(run).repeat(Math.ceil(BLOCK_BYTES / fastq(run).length));
    const archive = await packed({ 'run.fastq': text });
    expect(modesOf(archive)).toEqual(['FASTQ reads']);
    const start = (text.length >> 1) - 500;
    const range = await catText(archive.archive, 'in/run.fastq', {
      range: { start, end: start + 1000 },
    });
    expect(range).toBe(text.slice(start, start + 1000));
  });
});
