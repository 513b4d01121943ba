// Deals the items of a walk into shares. Only names and sizes count, so that planning reads no file.
import { sum } from '../../base/collections.js';
import { bondBetween, bytesOfItem, type PlanItem } from './plan-items.js';

/** These bound the memory of whatever works on one share, or on one part. */
const MOST_SHARE_ITEMS = 100_000;
const MOST_SHARE_TEXT = 64 * 1024 * 1024;
/** A share ends at the best place after it is this full. */
const LEAST_LOAD = 0.25;
/** Each share learns its species anew, and related genomes take next to no room. */
const LEAST_GENOME_SHARE_BYTES = 16 * 1024 ** 3;
const GENOME_NAME =
  /\.(?:fa|fas|fasta|fna|ffn|frn|faa|fsa|fst|mfa|seq|contigs|gb|gbk|gbf|gbff|genbank|embl)(?:\.(?:gz|bgzf?))?$/i;

export const hasGenomeName = (path: string): boolean => GENOME_NAME.test(path);

/** Items in the order of the walk, cut between folders. */
class Run {
  readonly items: PlanItem[] = [];
  load = 0;

  constructor(private readonly mostBytes: number) {}

  /** Returns a share, once there is enough for one. */
  add(item: PlanItem): PlanItem[] | undefined {
    this.items.push(item);
    if ((this.load += this.loadOf(item)) <= 1) return undefined;
    let [cut, weakest, load] = [0, Infinity, 0];
    for (let at = 1; at < this.items.length; at++) {
      const before = this.items[at - 1] as PlanItem;
      if ((load += this.loadOf(before)) < LEAST_LOAD) continue;
      const bond = bondBetween(before, this.items[at] as PlanItem);
      if (bond <= weakest) [cut, weakest] = [at, bond];
    }
    if (cut === 0) return undefined;
    const share = this.items.splice(0, cut);
    this.load = sum(this.items, (one) => this.loadOf(one));
    return share;
  }

  loadOf(item: PlanItem): number {
    return (
      bytesOfItem(item) / this.mostBytes + 1 / MOST_SHARE_ITEMS + item.path.length / MOST_SHARE_TEXT
    );
  }
}

export class ShareCutter {
  private readonly usual: Run;
  /** Genomes are gathered from wherever they lie, so that relatives are coded against each other. */
  private readonly genomes: Run;

  constructor(shareBytes: number) {
    this.usual = new Run(shareBytes);
    this.genomes = new Run(Math.max(shareBytes, LEAST_GENOME_SHARE_BYTES));
  }

  add(item: PlanItem): PlanItem[] | undefined {
    const isGenome = item.type === 'file' && hasGenomeName(item.path);
    return (isGenome ? this.genomes : this.usual).add(item);
  }

  /** The last shares. Folders alone are not worth one. */
  rest(): PlanItem[][] {
    const { usual, genomes } = this;
    const all = [...usual.items, ...genomes.items];
    const fitsOne =
      sum(all, (item) => usual.loadOf(item)) <= 1 ||
      (!usual.items.some(bytesOfItem) && usual.load + genomes.load <= 1);
    return (fitsOne ? [all] : [usual.items, genomes.items]).filter(({ length }) => length > 0);
  }
}
