import type { InspectedFile, Proof, VolumeOverview } from '../../../contract/inspect.js';
import { bytes, count, nameOf, percent, plural, shown } from '../../lib/format.js';
import { explained } from '../../lib/outcome-notices.js';
import type { Query } from '../../lib/query.js';
import type { Notice } from '../../stores/shell.js';
import { timeLabel } from './time-axis.js';

const SAMPLE_NOUNS = { recording: 'sample', volume: 'voxel', genome: 'base', reads: 'read' };

/** Slices, records and bases count from 1, and offsets and pixels from 0, as the views show them. */
function firstPlace({ view }: InspectedFile, { firstSample, firstByte, files }: Proof): string {
  if (firstSample?.kind === 'recording' && view?.kind === 'recording') {
    const name = shown(view.channels[firstSample.channel]?.name ?? '');
    return `in channel ${name} at ${timeLabel(firstSample.time, view.timeUnit)}`;
  }
  if (firstSample?.kind === 'volume') {
    const { slice, x, y } = firstSample;
    const { size, slices } = view as VolumeOverview;
    const volume =
      slices > size.slice ? ` of volume ${count(Math.floor(slice / size.slice) + 1)}` : '';
    return `in slice ${count((slice % size.slice) + 1)}${volume} at x ${x}, y ${y}`;
  }
  if (firstSample?.kind === 'genome') {
    return `in record ${count(firstSample.record + 1)} at base ${count(firstSample.position + 1)}`;
  }
  const file = files > 1 && firstByte ? ` of ${nameOf(firstByte.path)}` : '';
  return `at byte ${count(firstByte?.offset ?? 0)}${file}`;
}

function amountOf({ view }: InspectedFile, { differingBytes, differingSamples }: Proof): string {
  if (!view || differingSamples === 0) return plural(differingBytes, 'byte');
  const noun = view.kind === 'volume' && view.components > 1 ? 'sample' : SAMPLE_NOUNS[view.kind];
  // One changed header or line end moves every byte after it, so their count says little of a genome.
  const inBytes = view.kind === 'genome' ? '' : ` (${plural(differingBytes, 'byte')})`;
  return plural(differingSamples, noun) + inBytes;
}

function differenceNotice(file: InspectedFile, proof: Proof, goToFirst: () => void): Notice {
  const { differingSamples, missingFiles } = proof;
  const isTextOnly =
    file.view?.kind === 'genome' && !file.originalProblem && differingSamples === 0;
  const missing = missingFiles > 0 ? ` ${plural(missingFiles, 'original')} could not be read.` : '';
  return {
    tone: 'bad',
    title: isTextOnly
      ? 'The original differs from the archive, but not in its bases.'
      : `The original differs from the archive in ${amountOf(file, proof)}.`,
    text: `The first${isTextOnly ? ' difference' : ''} is ${firstPlace(file, proof)}. The archive matches its stored hash.${missing}`,
    action: { label: 'Go to the first', run: goToFirst },
  };
}

function absenceNotice({ source }: InspectedFile, { files, missingFiles }: Proof): Notice {
  if (missingFiles < files) {
    return {
      tone: 'warn',
      title: `${count(missingFiles)} of ${plural(files, 'original')} could not be read.`,
      text: 'For those, only the stored hash was checked. The others are identical.',
    };
  }
  return {
    tone: 'warn',
    title: source
      ? 'The original is gone, or cannot be read.'
      : 'The original’s place is not known.',
    text: 'This is the restored data. Only the stored hash was checked, and it matched.',
  };
}

function brokenNotice({ files, brokenFiles }: Proof): Notice {
  return {
    tone: 'bad',
    title:
      files === 1
        ? 'The original’s gzip is broken.'
        : `The gzip of ${count(brokenFiles)} of ${plural(files, 'original')} is broken.`,
    text: 'What it holds cannot be compared. The archive matches its stored hash.',
  };
}

function sidecarNotice(file: InspectedFile, { bytePlaces }: Proof, goToFirst: () => void): Notice {
  return {
    tone: 'bad',
    title: 'A file that describes the samples is not the same on both sides.',
    text: `Every byte of ${nameOf(file.path)} itself is the same. The archive matches its stored hashes.`,
    action: bytePlaces.length > 0 ? { label: 'Go to the first', run: goToFirst } : undefined,
  };
}

function sidecarsOf(file: InspectedFile, { files }: Proof): string {
  return file.files
    .slice(files)
    .map((path) => ` and of ${nameOf(path)}`)
    .join('');
}

export function outdatedNotice(readAgain: () => void): Notice {
  return {
    tone: 'warn',
    title: 'The original has changed since it was compared.',
    action: { label: 'Compare again', run: readAgain },
  };
}

/** What comparing every byte of the two copies has shown so far. */
export function proofNotice(
  file: InspectedFile,
  query: Pick<Query<Proof>, 'value' | 'failure' | 'progress'>,
  goToFirst: () => void,
): Notice {
  const { value: proof, failure, progress } = query;
  if (failure && failure.kind !== 'cancelled') {
    const title =
      failure.kind === 'damage' ? 'The archive is damaged.' : 'The check did not finish.';
    return { tone: 'bad', title, text: explained(failure) };
  }
  if (!proof) {
    const text = progress ? percent(progress.doneBytes, progress.totalBytes) : undefined;
    return { tone: 'muted', title: 'Checking every byte…', text };
  }
  if (proof.differingBytes > 0) return differenceNotice(file, proof, goToFirst);
  if (proof.brokenFiles > 0) return brokenNotice(proof);
  if (proof.differingSidecars > 0) return sidecarNotice(file, proof, goToFirst);
  if (proof.missingFiles > 0) return absenceNotice(file, proof);
  if (file.unzipped) {
    const text = `Every byte inside the gzip (${bytes(file.bytes)})${sidecarsOf(file, proof)} was compared. Inspect does not compare the gzip around it.`;
    return { tone: 'good', title: 'Content matched.', text };
  }
  const compared =
    proof.files > 1
      ? `all ${count(proof.files)} files of the series`
      : `the file (${bytes(file.bytes)})${sidecarsOf(file, proof)}`;
  return {
    tone: 'good',
    title: 'Identical.',
    text: `Every byte of ${compared} was read from the original, decoded from the archive, and compared.`,
  };
}
