// A layout as a form shows it, to and from the text that the engine takes.

export const SAMPLE_TYPES = {
  int8: '8-bit integer',
  uint8: '8-bit integer, unsigned',
  int16: '16-bit integer',
  uint16: '16-bit integer, unsigned',
  int24: '24-bit integer',
  uint24: '24-bit integer, unsigned',
  int32: '32-bit integer',
  uint32: '32-bit integer, unsigned',
  float32: '32-bit float',
  float64: '64-bit float',
};

/** An empty number field is the empty string. */
type Amount = number | '';

export interface LayoutFields {
  /** `uneven` is a recording whose channels have runs of different lengths. */
  holds: 'recording' | 'uneven' | 'image';
  type: keyof typeof SAMPLE_TYPES;
  order: 'le' | 'be';
  channels: Amount;
  run: Amount;
  runs: string;
  rate: Amount;
  columns: Amount;
  rows: Amount;
  components: Amount;
  stamp: Amount;
  repeat: Amount;
  offset: Amount;
  trailer: Amount;
}

export interface NumberField {
  name: Exclude<keyof LayoutFields, 'holds' | 'type' | 'order' | 'runs'>;
  label: string;
  /** The attributes of its input, which hold it to what the engine accepts. */
  limits: { min: number; max: number; required?: true; step?: 'any'; placeholder?: string };
}

const SIDE = { min: 1, max: 2 ** 20, required: true } as const;
const ONE_OR_MORE = { min: 1, max: 2 ** 30, placeholder: '1' };
const BYTES = { min: 0, max: Number.MAX_SAFE_INTEGER, placeholder: '0' };
const RATE: NumberField = {
  name: 'rate',
  label: 'Sampling rate (Hz)',
  limits: { min: 1e-6, max: 1e12, step: 'any', placeholder: 'Not known' },
};
const PLACING: NumberField[] = [
  { name: 'stamp', label: 'Bytes in a stamp', limits: { ...BYTES, max: 2 ** 30 } },
  { name: 'repeat', label: 'Rounds between stamps', limits: ONE_OR_MORE },
  { name: 'offset', label: 'Header bytes to skip', limits: BYTES },
  { name: 'trailer', label: 'Bytes to skip at the end', limits: BYTES },
];

export const NUMBER_FIELDS: Record<LayoutFields['holds'], NumberField[]> = {
  recording: [
    { name: 'channels', label: 'Channels', limits: { min: 1, max: 16_384, required: true } },
    { name: 'run', label: 'Samples of a channel in a row', limits: ONE_OR_MORE },
    RATE,
    ...PLACING,
  ],
  uneven: [RATE, ...PLACING],
  image: [
    { name: 'columns', label: 'Width (pixels)', limits: SIDE },
    { name: 'rows', label: 'Height (pixels)', limits: SIDE },
    {
      name: 'components',
      label: 'Values per pixel',
      limits: { min: 1, max: 16, placeholder: '1' },
    },
    ...PLACING,
  ],
};

export function fieldsOf(layout: string | null): LayoutFields {
  const [sample = '', ...settings] = (layout ?? 'int16le,channels=1').split(',');
  const values = new Map(settings.map((setting) => setting.split('=') as [string, string]));
  const amount = (name: string): Amount => (values.has(name) ? Number(values.get(name)) : '');
  return {
    holds: values.has('columns') ? 'image' : values.has('runs') ? 'uneven' : 'recording',
    type: sample.replace(/[lb]e$/, '') as LayoutFields['type'],
    order: sample.endsWith('be') ? 'be' : 'le',
    channels: amount('channels'),
    run: amount('run'),
    runs: values.get('runs') ?? '',
    rate: amount('rate'),
    columns: amount('columns'),
    rows: amount('rows'),
    components: amount('components'),
    stamp: amount('stamp'),
    repeat: amount('repeat'),
    offset: amount('offset'),
    trailer: amount('trailer'),
  };
}

export function hasByteOrder({ type }: LayoutFields): boolean {
  return !type.endsWith('int8');
}

export function layoutOf(fields: LayoutFields): string {
  const settings = NUMBER_FIELDS[fields.holds]
    .filter(({ name }) => fields[name] && (name !== 'repeat' || fields.stamp))
    .map(({ name }) => `${name}=${fields[name]}`);
  if (fields.holds === 'uneven') settings.unshift(`runs=${fields.runs}`);
  return [fields.type + (hasByteOrder(fields) ? fields.order : ''), ...settings].join();
}
