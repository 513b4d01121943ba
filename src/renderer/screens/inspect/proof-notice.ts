import type { Comparison, InspectedFile } from '../../../contract/inspect.js';
import { bytes, count, nameOf, percent, plural, shown } from '../../lib/format.js';
import { explained } from '../../lib/outcome-notices.js';
import type { Query } from '../../lib/query.js';
import type { Notice } from '../../stores/shell.js';
import { timeLabel } from './time-axis.js';

const SAMPLE_NOUNS = { recording: 'sample', volume: 'voxel', genome: 'base' };

/** Slices, records and bases count from 1, and offsets and pixels from 0, as the views show them. */
function firstPlace(
  { view }: InspectedFile,
  { firstSample, firstByte, files }: Comparison,
): string {
  if (firstSample?.kind === 'recording' && view?.kind === 'recording') {
    const name = shown(view.channels[firstSample.channel]?.name ?? '');
    return `in channel ${name} at ${timeLabel(firstSample.time, view.timeUnit)}`;
  }
  if (firstSample?.kind === 'volume') {
    const { slice, x, y } = firstSample;
    return `in slice ${count(slice + 1)} at x ${x}, y ${y}`;
  }
  if (firstSample?.kind === 'genome') {
    return `in record ${count(firstSample.record + 1)} at base ${count(firstSample.position + 1)}`;
  }
  const file = files > 1 && firstByte ? ` of ${nameOf(firstByte.path)}` : '';
  return `at byte ${count(firstByte?.offset ?? 0)}${file}`;
}

function differenceNotice(file: InspectedFile, proof: Comparison, goToFirst: () => void): Notice {
  const { differingBytes, differingSamples, missingFiles } = proof;
  const inSamples = differingSamples > 0 && file.view;
  const amount = inSamples
    ? `${plural(differingSamples, SAMPLE_NOUNS[inSamples.kind])} (${plural(differingBytes, 'byte')})`
    : plural(differingBytes, 'byte');
  const missing = missingFiles > 0 ? ` ${plural(missingFiles, 'original')} could not be read.` : '';
  return {
    tone: 'bad',
    title: `The original differs from the archive in ${amount}.`,
    text: `The first is ${firstPlace(file, proof)}. The archive matches its stored hash.${missing}`,
    action: { label: 'Go to the first', run: goToFirst },
  };
}

function absenceNotice({ source }: InspectedFile, { files, missingFiles }: Comparison): Notice {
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

/** What comparing every byte of the two copies has shown so far. */
export function proofNotice(
  file: InspectedFile,
  query: Query<Comparison>,
  goToFirst: () => void,
): Notice {
  const { value: proof, failure, progress } = query;
  if (failure) {
    const title =
      failure.kind === 'damage' ? 'The archive is damaged.' : 'The check did not finish.';
    return { tone: 'bad', title, text: explained(failure) };
  }
  if (!proof) {
    const text = progress ? percent(progress.doneBytes, progress.totalBytes) : undefined;
    return { tone: 'muted', title: 'Checking every byte…', text };
  }
  if (proof.differingBytes > 0) return differenceNotice(file, proof, goToFirst);
  if (proof.missingFiles > 0) return absenceNotice(file, proof);
  if (file.unzipped) {
    const text = `Every byte inside the gzip (${bytes(file.bytes)}) was compared. Inspect does not compare the gzip around it.`;
    return { tone: 'good', title: 'Content matched.', text };
  }
  const compared =
    proof.files > 1
      ? `all ${count(proof.files)} files of the series`
      : `the file (${bytes(file.bytes)})`;
  return {
    tone: 'good',
    title: 'Identical.',
    text: `Every byte of ${compared} was read from the original, decoded from the archive, and compared.`,
  };
}
