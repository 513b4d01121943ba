export const Syntax = { fastq: 0, sam: 1, bam: 2 } as const;

export const Style = {
  crlf: 1,
  repeatsName: 2,
  hasComment: 4,
  noQualities: 8,
  spellsNextReference: 16,
  lowerCase: 32,
  uracil: 64,
  mixedCase: 1024,
  colours: 2048,
  omitsFirstQuality: 4096,
  endsInTab: 8192,
} as const;

/** How many mates back the read is whose bases and qualities this one repeats, or 0. */
export const copySteps = (style: number): number => (style >> 7) & 7;

export const Flag = { unmapped: 4, reverse: 16, lastSegment: 128, duplicate: 1024 } as const;

export const CIGAR_LETTERS = 'MIDNSHP=X';

interface Operation {
  letter: string;
  length: number;
}

export const takesBases = (letter: string): boolean => 'MIS=X'.includes(letter);
export const takesReference = (letter: string): boolean => 'MDN=X'.includes(letter);

export interface Place {
  reference: number;
  position: number;
  nextReference: number;
  nextPosition: number;
  templateLength: number;
}

/** Its numbers are unsigned, of 32 bits. */
export interface Alignment extends Place {
  flag: number;
  mappingQuality: number;
  binChange: number;
  cigar: Operation[];
  /** A key is two letters and a type. */
  tags: { key: string; value: string }[];
}

export interface Read {
  gap: number;
  style: number;
  mate: number;
  name: string;
  comment: string;
  baseWidth: number;
  qualityWidth: number;
  /** Its place among the step's bases, and among its qualities. */
  start: number;
  length: number;
  alignment?: Alignment;
}

/** A base's code is 0 to 3, or `other`, with `surprise` added if it differed from its cell. */
export const Code = { other: 4, surprise: 8 } as const;
