import { startsOtherwise } from '../misnamed.js';
import { utf16Reason, type Recogniser } from '../reading.js';

const lacks = (format: string, header: string): string =>
  `It is named like ${format}, but no readable ${header} describes it.`;

const REASONS: [name: RegExp, reason: string][] = [
  [/\.fif$/i, startsOtherwise('FIF')],
  [/\.rh[ds]$/i, startsOtherwise('an Intan file')],
  [/\.ns[1-9]$/i, startsOtherwise('Blackrock NSx')],
  [/\.n(cs|se|st|tt)$/i, startsOtherwise('a Neuralynx file')],
  [/\.continuous$/i, startsOtherwise('an Open Ephys file')],
  [/\.cnt$/i, startsOtherwise('Neuroscan CNT')],
  [/\.mrcs?$/i, startsOtherwise('MRC')],
  [/\.(ap|lf|nidq|obx)\.bin$/i, lacks('SpikeGLX samples', '.meta file')],
  [/^continuous\.dat$/i, lacks('Open Ephys samples', 'structure.oebin')],
  [/^(amplifier|amp-[a-h]-\d+)\.dat$/i, lacks('Intan samples', 'info.rhd or info.rhs')],
];

/** Says why a file that nothing recognised is not modelled, where an instrument names its files so. */
export const explainInstrumentFile: Recogniser = (head, { name }) => {
  const isHeader = /\.(ap|lf|nidq|obx)\.meta$/i.test(name);
  const reason = isHeader ? utf16Reason(head) : REASONS.find(([names]) => names.test(name))?.[1];
  return reason ? { kind: 'other', format: '', read: () => ({ reason }) } : undefined;
};
