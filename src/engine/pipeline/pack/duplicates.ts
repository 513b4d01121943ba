import type { FileEntry } from '../../archive/catalog/entry.js';
import { storedForm } from '../../archive/catalog/wrapping.js';
import { sha256 } from '../../base/bytes.js';
import type { PlannedFile } from '../plan/planned-file.js';
import type { Input } from '../scan/input.js';
import type { Original } from './packed-file.js';

const SAMPLE_BYTES = 64 * 1024;

/** Tells most long files of one size apart. A file that cannot be read is like no other. */
function sampleHash(input: Input): string | undefined {
  try {
    const middle = input.probe().read(Math.floor(input.size / 2), SAMPLE_BYTES);
    return `${input.size} ${sha256(middle).toString('hex')}`;
  } catch {
    return undefined;
  }
}

/** Knows the contents that an archive holds, so that each is stored once. */
export class Duplicates {
  private readonly bySha256 = new Map<string, Original>();
  /** The sizes of the long contents that were there before, and the sample hashes of this job's. */
  private readonly longContents = new Set<string | number | undefined>();

  constructor(held: Map<string, FileEntry> = new Map()) {
    for (const [hash, entry] of held) {
      this.bySha256.set(hash, { entry: () => entry, whenPlaced: (tell) => tell() });
      this.longContents.add(storedForm(entry.content).size);
    }
  }

  /** Whether a long file is likely enough to be a duplicate to be hashed before it is coded. */
  suspects({ input, unwrapped }: PlannedFile): boolean {
    const key = unwrapped?.sha256 ?? sampleHash(input);
    const isKnown = this.longContents.has(key) || this.longContents.has(input.size);
    if (key !== undefined) this.longContents.add(key);
    return isKnown;
  }

  originalOf(hash: string): Original | undefined {
    return this.bySha256.get(hash);
  }

  add(hash: string, file: Original): void {
    this.bySha256.set(hash, file);
  }

  clear(): void {
    this.bySha256.clear();
  }
}
