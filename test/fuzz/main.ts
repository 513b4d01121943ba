// Mutates a target's inputs, and keeps those that take the product down a new branch.
//   node --enable-source-maps build/fuzz.mjs NAME SECONDS FOLDER   as .ci/fuzz runs it
//   node --enable-source-maps build/fuzz.mjs NAME FILE             runs one finding again
import { createHash, randomInt } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { Random } from '../../src/engine/samples/random.js';
import { mutant } from './mutate.js';
import type { Input, Read, Target } from './target.js';

declare const branchCounts: Uint32Array;

const MOST_SECONDS = 20;
const MOST_MEMORY_BYTES = 2 * 2 ** 30;
/** Each input gets the same time, so that slow ones do not take it all. */
const TURN_MS = 20;

const hashOf = (data: Uint8Array | string) => createHash('sha1').update(data).digest('hex');
const peakBytes = () => 1024 * process.resourceUsage().maxRSS;

class Fuzzer {
  runs = 0;
  readonly findings = new Set<string>();
  readonly corpus: { input: Input; reads: Read[] }[] = [];
  /** For each branch, a bit for each power of two of the times that one run has taken it. */
  readonly seen = new Uint8Array(branchCounts.length);
  private readonly running: number;

  constructor(
    private readonly target: Target,
    private readonly folder: string,
  ) {
    this.running = fs.openSync(join(folder, 'running'), 'w');
  }

  async attempt(input: Input, isSeed = false) {
    const saved = serialize(input);
    fs.writeSync(this.running, saved, 0, saved.length, 0);
    const [reads, start, peak] = [[] as Read[], process.cpuUsage(), peakBytes()];
    branchCounts.fill(0);
    this.runs++;
    try {
      await this.target.run(input, reads);
      const { user, system } = process.cpuUsage(start);
      if (user + system > 1e6 * MOST_SECONDS) throw new Error('It took too long.');
      if (peakBytes() > Math.max(peak, MOST_MEMORY_BYTES))
        throw new Error('It took too much memory.');
    } catch (error) {
      return this.report(error as Error, input, saved);
    }
    if (!this.tookNewBranch() && !isSeed) return;
    this.corpus.push({ input, reads });
    return saved;
  }

  private tookNewBranch() {
    let isNew = false;
    for (let branch = 0; branch < branchCounts.length; branch++) {
      const count = branchCounts[branch]!;
      const bit = count && 1 << Math.min(7, 31 - Math.clz32(count));
      if (!(bit & ~this.seen[branch]!)) continue;
      this.seen[branch]! |= bit;
      isNew = true;
    }
    return isNew;
  }

  /** Faults of one wording and place count as one. */
  private report({ message, stack = '' }: Error, { name }: Input, saved: Buffer): undefined {
    const place = /^\s+at (?!.*node:).*/m.exec(stack)?.[0];
    const kind = hashOf(`${message.split('\n')[0]!.replace(/\d+/g, '')}${place}`).slice(0, 12);
    if (this.findings.has(kind)) return;
    this.findings.add(kind);
    const path = join(this.folder, 'findings', kind);
    fs.writeFileSync(path, saved);
    console.error(`${path}, from ${name}:\n${stack}\n`);
  }
}

async function fuzz(target: Target, seconds: number, folder: string) {
  const fuzzer = new Fuzzer(target, folder);
  const corpus = join(folder, 'corpus');
  const kept = fs.readdirSync(corpus);
  for await (const seed of target.seeds()) await fuzzer.attempt(seed, true);
  for (const name of kept) {
    const path = join(corpus, name);
    if (!(await fuzzer.attempt(deserialize(fs.readFileSync(path))))) fs.rmSync(path);
  }

  const random = new Random(randomInt(2 ** 31));
  for (const end = performance.now() + 1000 * seconds; performance.now() < end;) {
    const { input, reads } = fuzzer.corpus[random.below(fuzzer.corpus.length)]!;
    for (const turnEnd = performance.now() + TURN_MS; performance.now() < turnEnd;) {
      const saved = await fuzzer.attempt(mutant(input, reads, random));
      if (saved) fs.writeFileSync(join(corpus, hashOf(saved)), saved);
    }
  }
  fs.rmSync(join(folder, 'running'));
  console.log(`DONE cov: ${fuzzer.seen.filter(Boolean).length} findings: ${fuzzer.findings.size}`);
  console.log(`stat::number_of_executed_units: ${fuzzer.runs}`);
  process.exitCode = Math.sign(fuzzer.findings.size);
}

export async function main(targets: Record<string, () => Promise<{ target: Target }>>) {
  const [name = '', secondsOrFile = '', folder] = process.argv.slice(2);
  const { target } = await targets[name]!();
  if (folder) await fuzz(target, Number(secondsOrFile), folder);
  else await target.run(deserialize(fs.readFileSync(secondsOrFile)), []);
}
