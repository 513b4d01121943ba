// The reads of one fragment may lie in several FASTQ files, at the same place in each.
const LINE_FEED = 0x0a;
const AT = 0x40;
const RECORD_START = '\n@';
const MOST_NAME_BYTES = 1024;
/** A trimmer may drop a read and keep its mate, so this many lines of each file are tried. */
const TRIED_LINES = 12;

/** What tells the files of one run apart: R1 and R2, I1, _1 and _2, 1P and 2P, F and R, and words. */
const MATE_MARKS = /for(?:ward)?|rev(?:erse)?|fwd|left|right|[fri]?[1-4]|(?<![a-z])[fr](?![a-z])/gi;
/** Mates' names agree up to a space, a slash, the second dot of "SRR1.7.2", or their end. */
const SHARED_NAME = /^@(?:\S*\.\d+\.(?=[1-4]\s)|\S*\/(?=\S\s)|\S+\s)/;

/** A path that is the same for all files of one run, and often for other files too. */
export function withoutMateMarks(path: string): string {
  return path.replace(/\.(?:gz|bgzf?)$/i, '').replace(MATE_MARKS, '*');
}

/** How a record's name starts in all of its mates. */
export function sharedNameAt(text: Buffer, start: number): string | undefined {
  return SHARED_NAME.exec(text.toString('latin1', start, start + MOST_NAME_BYTES))?.[0];
}

/** The names of the last records that start in the second half of a text, the last first. */
function lastNames(text: Buffer): string[] {
  const names: string[] = [];
  for (let [at, tried] = [text.length, 0]; tried < TRIED_LINES; tried++) {
    at = text.lastIndexOf(RECORD_START, at - 1);
    if (at < text.length / 2) break;
    // Qualities may start with "@" too, and then a name follows them.
    const end = text.indexOf(LINE_FEED, at + 1);
    const name = end > 0 && (text[end + 1] ?? AT) !== AT && sharedNameAt(text, at + 1);
    if (name) names.push(name);
  }
  return names;
}

/** Where the last fragment that all of these texts have starts in each, if one is found. */
export function cutsBeforeOneFragment(texts: Buffer[]): number[] | undefined {
  // The text that ends earliest in the run has it among its last records.
  const names = texts.map(lastNames);
  for (let back = 0; back < TRIED_LINES; back++) {
    for (const name of names.flatMap((own) => own[back] ?? [])) {
      const cuts = texts.map((text) => text.lastIndexOf(`\n${name}`, undefined, 'latin1') + 1);
      if (!cuts.includes(0)) return cuts;
    }
  }
  return undefined;
}
