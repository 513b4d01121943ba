import type { Recogniser } from '../reading.js';

const FASTQ_RECORD = /^\s*@.*\r?\n[A-Za-z.*-]*\r?\n\+/;

export const recogniseReads: Recogniser = (head) =>
  !head.includes(0) && FASTQ_RECORD.test(head.toString())
    ? { kind: 'genome', format: 'FASTQ', read: () => ({ summary: 'reads' }) }
    : undefined;
