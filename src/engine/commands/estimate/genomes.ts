// Genomes help each other, so their sample is a small collection drawn from all over the large one.
import { sum } from '../../base/collections.js';
import type { TrialSetup } from '../../pipeline/pack/trial.js';
import { bytesOf, type PlannedFile } from '../../pipeline/plan/planned-file.js';
import { NO_COSTS, frameBytesOf, plus, scaleTrial, spread, type Costs } from './costs.js';
import { MOST_TRIED_FILES, tryFiles, type TriedFile } from './files.js';
import { forecastByWindows } from './windows.js';

/** Long genomes are cut short, so that the sample holds at least this many. */
const FEWEST_GENOMES = 12;
/** The grammar forgets a longer genome before its relatives come. */
const REMEMBERED_BYTES = 128 * 1024 * 1024;
/** Every genome has something of its own, so a steeper fall in the sample would not go on. */
const STEEPEST_FALL = 0.5;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** An order in which every part is spread over the whole list. */
function interleaved<T>(items: T[]): T[] {
  return items
    .map((item, index) => ({ item, rank: (index * GOLDEN_RATIO) % 1 }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

const wholeBytesOf = (files: TriedFile[]): number => sum(files, ({ wholeBytes }) => wholeBytes);

function rateOf(files: TriedFile[]): number {
  return sum(files, ({ cost, weight }) => weight * frameBytesOf(cost)) / wholeBytesOf(files);
}

/**
 * What the untried genomes cost a byte, as a share of what the sample's later half did. Each genome
 * brings less that is new, by a power of the count so far (Heaps' law), which the sample shows.
 */
function discountOf(files: TriedFile[], growth: number): number {
  const half = files.length >> 1;
  const halving = Math.log2(rateOf(files.slice(half >> 1, half)) / rateOf(files.slice(half)));
  const power = 1 - Math.min(STEEPEST_FALL, Math.max(0, halving || 0));
  const meanRate = (from: number, to: number): number =>
    (to ** power - from ** power) / (to - from);
  return meanRate(1, growth) / meanRate(1 / 2, 1) || 1;
}

async function forecastRelatives(
  genomes: PlannedFile[],
  sampleBytes: number,
  setup: TrialSetup,
): Promise<Costs> {
  const headBytes = Math.ceil(sampleBytes / Math.min(FEWEST_GENOMES, genomes.length));
  const share = sampleBytes / sum(genomes, ({ input }) => Math.min(input.size, headBytes));
  const sample = spread(genomes, Math.min(MOST_TRIED_FILES, Math.ceil(share * genomes.length)));
  const { files, elapsedMs } = await tryFiles(interleaved(sample), setup, headBytes);
  const all = scaleTrial(files, elapsedMs, setup.job.threads);

  const [triedBytes, totalBytes] = [wholeBytesOf(files), bytesOf(genomes)];
  if (triedBytes === 0) return all;
  const rate = rateOf(files.slice(files.length >> 1)) * discountOf(files, totalBytes / triedBytes);
  const rest = totalBytes - triedBytes;
  return plus(all, { ...all, archiveBytes: rate * triedBytes || 0 }, rest / triedBytes);
}

export async function forecastGenomes(
  genomes: PlannedFile[],
  sampleBytes: number,
  setup: TrialSetup,
): Promise<Costs> {
  const short = genomes.filter(({ input }) => input.size <= REMEMBERED_BYTES);
  const long = genomes.filter(({ input }) => input.size > REMEMBERED_BYTES);
  const costs = short.length > 0 ? await forecastRelatives(short, sampleBytes, setup) : NO_COSTS;
  if (long.length === 0) return costs;
  return plus(costs, await forecastByWindows(long, sampleBytes, setup));
}
