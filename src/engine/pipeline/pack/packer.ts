import { createHash } from 'node:crypto';
import type { Archive } from '../../archive/archive.js';
import type { FileEntry } from '../../archive/catalog/entry.js';
import { innerContent } from '../../archive/catalog/wrapping.js';
import type { SavedFrames } from '../../archive/writing/saved-frames.js';
import { sha256 } from '../../base/bytes.js';
import type { FrameOutput, Sink } from '../../codecs/coder.js';
import { GenomeSink } from '../../codecs/grammar/coder.js';
import { lastGeneration } from '../../codecs/grammar/earlier-tables.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import type { FileReport, Omission } from '../../reports.js';
import type { Job } from '../job.js';
import { piecesOf, usesGrammar, type PlannedFile, type Planner } from '../plan/planner.js';
import {
  ChangedInput,
  UnreadableInput,
  fromInput,
  hashInput,
  readExactly,
  whileSteady,
} from '../read/input-errors.js';
import type { Input, InputReader } from '../scan/input.js';
import { CHANGED, storedWhole } from '../unwrap/refusal.js';
import { settleGzips } from '../unwrap/settle.js';
import { BlockSink } from './block-coder.js';
import { PackedFile } from './packed-file.js';
import { PlacedOrder } from './placed-order.js';

const READ_ATTEMPTS = 3;
const GLANCE_BYTES = 64 * 1024;

export interface PackerSetup {
  job: Job;
  planner: Planner;
  output: FrameOutput;
  /** Contents that the archive holds and that were checked in this job, by SHA-256. */
  held?: Map<string, FileEntry>;
  /** The archive as it was before this commit. */
  before?: Archive;
  saved?: SavedFrames;
  onFile?: (file: FileReport) => void;
  /** Called once all of a file's frames have been appended, at the same point on any thread count. */
  onPlaced?: (file: PackedFile) => void;
}

export interface PackedFiles {
  files: PackedFile[];
  omitted: Omission[];
  measures: Record<string, number>;
}

const nothingPacked = (): PackedFiles => ({ files: [], omitted: [], measures: {} });

/** Reads each file once, in order: hashes it, spots duplicates, and hands the rest to a sink. */
export class Packer {
  private result = nothingPacked();
  private readonly order = new PlacedOrder((file) => this.setup.onPlaced?.(file));
  private genomes?: GenomeSink;
  private readonly byHash = new Map<string, { entry(): FileEntry }>();
  /** The sizes of the large contents held, and the glances at those packed. */
  private readonly largeContents = new Set<string | number>();
  private readonly buffer = Buffer.allocUnsafeSlow(BLOCK_BYTES);

  constructor(private readonly setup: PackerSetup) {
    for (const [hash, entry] of setup.held ?? []) {
      this.byHash.set(hash, { entry: () => entry });
      const { size } = innerContent(entry.content);
      if (size > BLOCK_BYTES) this.largeContents.add(size);
    }
  }

  async pack(plans: PlannedFile[]): Promise<PackedFiles> {
    try {
      return await this.packBatch(plans);
    } finally {
      await this.close();
    }
  }

  /** Genomes of later batches are coded against those of earlier ones, until `close`. */
  async packBatch(plans: PlannedFile[]): Promise<PackedFiles> {
    const { job, output, saved, before } = this.setup;
    const result = (this.result = nothingPacked());
    job.begin(
      'packing',
      plans.reduce((sum, { input }) => sum + input.size, 0),
      plans.length,
    );
    const blocks = (): Sink => new BlockSink(job, output, saved);
    const genomes = (): Sink =>
      (this.genomes ??= new GenomeSink(job, output, before && lastGeneration(before)));
    const isEmpty = ({ input }: PlannedFile): boolean => input.size === 0;
    const strays = await this.packInto(blocks, [
      ...plans.filter((plan) => isEmpty(plan) && !usesGrammar(plan)),
      ...plans.filter((plan) => !isEmpty(plan) && !usesGrammar(plan)),
    ]);
    const late = await this.packInto(genomes, [...plans.filter(usesGrammar), ...strays]);
    await this.packInto(blocks, late);
    for (const file of result.files) if (file.twin) this.setup.onFile?.(file.report());
    return result;
  }

  async close(): Promise<void> {
    // Each file holds the packer, which would keep all the others alive.
    this.byHash.clear();
    this.result = nothingPacked();
    await this.genomes?.close();
  }

  /** Returns the gzip files that turned out, once read, to need the other kind of sink. */
  private async packInto(openSink: () => Sink, plans: PlannedFile[]): Promise<PlannedFile[]> {
    const [first] = plans;
    if (!first) return [];
    const strays: PlannedFile[] = [];
    const sink = openSink();
    for await (const plan of settleGzips(plans, this.setup.planner, this.setup.job)) {
      if (usesGrammar(plan) === usesGrammar(first)) await this.packOne(plan, sink);
      else strays.push(plan);
    }
    Object.assign(this.result.measures, await sink.finish());
    this.order.drain();
    return strays;
  }

  private readonly announce = (file: PackedFile): void => {
    this.setup.onFile?.(file.report());
    this.order.placed(file);
  };

  private async packOne(plan: PlannedFile, sink: Sink): Promise<void> {
    // A gzip file that changes no longer fits its recipe, so it is tried again whole.
    const input = plan.gzip?.file ?? plan.input;
    for (let attempt = 1; ; attempt++) {
      try {
        if (attempt > 1) fromInput(() => input.changed());
        const file = new PackedFile(
          attempt > 1 ? this.planAgain(plan, input) : plan,
          this.announce,
        );
        await (file.plan.input.size > BLOCK_BYTES
          ? this.stream(file, sink)
          : this.swallow(file, sink));
        this.result.files.push(file);
        break;
      } catch (error) {
        if (!(error instanceof UnreadableInput)) throw error;
        if (error instanceof ChangedInput && attempt < READ_ATTEMPTS) continue;
        this.result.omitted.push({
          path: input.attributes.path,
          reason: error.message,
          missing: true,
        });
        break;
      }
    }
    await this.setup.job.advance(0, 1);
  }

  private planAgain(first: PlannedFile, input: Input): PlannedFile {
    const plan = this.setup.planner.planOne(input);
    return first.gzip ? storedWhole(plan, CHANGED) : plan;
  }

  /** Takes a file that has been read whole and unchanged. */
  private accept(file: PackedFile, hash: string, twin?: PackedFile['twin']): void {
    if (hash !== (file.plan.gzip?.forms.contentSha256 ?? hash)) throw new ChangedInput();
    file.sha256 = hash;
    file.twin = twin;
    if (!twin) this.byHash.set(hash, file);
    this.order.add(file);
    if (file.isPlaced) this.setup.onFile?.(file.report());
  }

  /** A file that fits one block is known whole before any of it is coded. */
  private async swallow(file: PackedFile, sink: Sink): Promise<void> {
    const { job } = this.setup;
    const { input } = file.plan;
    const bytes = this.buffer.subarray(0, input.size);
    await whileSteady(input, job, (reader, log) => log.note(readExactly(reader, bytes, 0), 0));
    const hash = sha256(bytes).toString('hex');
    this.accept(file, hash, bytes.length > 0 ? this.byHash.get(hash) : undefined);
    for (const { length, ...piece } of file.twin ? [] : piecesOf(file.plan)) {
      await sink.take({
        ...piece,
        file,
        bytes: bytes.subarray(piece.offset, piece.offset + length),
      });
    }
    await job.advance(bytes.length);
  }

  private async stream(file: PackedFile, sink: Sink): Promise<void> {
    const { job } = this.setup;
    const { input, gzip } = file.plan;
    // The middle of a gzip file is far to seek, but its content has been hashed already.
    const glance = await whileSteady(input, job, (reader) =>
      gzip ? input.size : this.glanceAt(reader, input.size),
    );
    if (gzip || this.largeContents.has(glance) || this.largeContents.has(input.size)) {
      const hash = gzip?.forms.contentSha256 ?? (await hashInput(input, job));
      if (this.byHash.has(hash)) {
        this.accept(file, hash, this.byHash.get(hash));
        return job.advance(input.size);
      }
    }

    await sink.beginLongFile(input.size);
    try {
      const hash = createHash('sha256');
      await whileSteady(input, job, async (reader, log) => {
        for (const { length, ...piece } of piecesOf(file.plan)) {
          const bytes = readExactly(reader, this.buffer.subarray(0, length), piece.offset);
          hash.update(bytes);
          log.note(bytes, piece.offset);
          await sink.take({ ...piece, file, bytes });
          await job.advance(length);
        }
      });
      this.accept(file, hash.digest('hex'));
    } catch (error) {
      if (error instanceof UnreadableInput) await sink.endLongFile(false);
      throw error;
    }
    this.largeContents.add(glance);
    await sink.endLongFile(true);
  }

  /** Tells most large files apart, so that only likely duplicates are read twice. */
  private glanceAt(reader: InputReader, size: number): string {
    const middle = readExactly(reader, this.buffer.subarray(0, GLANCE_BYTES), Math.floor(size / 2));
    return `${size} ${sha256(middle).toString('hex')}`;
  }
}
