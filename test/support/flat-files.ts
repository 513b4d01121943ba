// The same sequence and features as GenBank, EMBL and GFF3 write them.
import { record } from './genomes.js';

function linesOf(bases: string, line: (groups: string, before: number, after: number) => string) {
  const lines = bases.toLowerCase().match(/.{1,60}/g)!;
  return lines
    .map((own, at) => `${line(own.match(/.{1,10}/g)!.join(' '), 60 * at, 60 * at + own.length)}\n`)
    .join('');
}

export const FLAT_FILES = {
  GenBank: (name: string, bases: string) =>
    `LOCUS       ${name} ${bases.length} bp    DNA     linear\nFEATURES\n     gene            1..900\nORIGIN      \n` +
    `${linesOf(bases, (groups, before) => `${String(before + 1).padStart(9)} ${groups}`)}//\n`,
  EMBL: (name: string, bases: string) =>
    `ID   ${name}; SV 1; linear; DNA; STD; PRO; ${bases.length} BP.\nFT   gene            1..900\nSQ   Sequence\n` +
    `${linesOf(bases, (groups, _, after) => `     ${groups.padEnd(65)}${String(after).padStart(10)}`)}//\n`,
  GFF3: (name: string, bases: string) =>
    `##gff-version 3\n${`${name}\tx\tgene\t1\t900\t.\t+\t.\tID=g\n`.repeat(40)}##FASTA\n${record(name, bases)}`,
};
