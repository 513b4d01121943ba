const MOST_RUNS = 16_384;

/** `group` and `index` name the place where it starts, such as a record and a base. */
export interface Run {
  start: number;
  end: number;
  group: number;
  index: number;
}

/** Gathers differences along one axis into runs, in any order. To bound memory, near ones are joined. */
export class Runs {
  #byBin = new Map<number, Run>();
  #binSize = 1;
  #last?: { bin: number; run: Run };

  /** A difference that lies within `reach` after this one belongs to its run. */
  add(start: number, reach: number, group: number, index: number): void {
    const bin = Math.floor(start / this.#binSize);
    if (this.#last?.bin === bin && this.#last.run.start <= start) {
      this.#last.run.end = Math.max(this.#last.run.end, start + reach);
      return;
    }
    this.#last = { bin, run: this.#put({ start, end: start + reach, group, index }) };
    while (this.#byBin.size > MOST_RUNS) {
      const runs = this.#byBin.values();
      [this.#byBin, this.#last] = [new Map(), undefined];
      this.#binSize *= 2;
      for (const run of runs) this.#put(run);
    }
  }

  list(): Run[] {
    const runs: Run[] = [];
    for (const run of [...this.#byBin.values()].sort((a, b) => a.start - b.start)) {
      const last = runs.at(-1);
      if (last && run.start <= last.end) last.end = Math.max(last.end, run.end);
      else runs.push({ ...run });
    }
    return runs;
  }

  #put(run: Run): Run {
    const bin = Math.floor(run.start / this.#binSize);
    const held = this.#byBin.get(bin) ?? run;
    const earlier = held.start <= run.start ? held : run;
    earlier.end = Math.max(held.end, run.end);
    this.#byBin.set(bin, earlier);
    return earlier;
  }
}
