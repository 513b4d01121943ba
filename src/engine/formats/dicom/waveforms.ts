// Electrocardiograms and other signals: PS3.3, section C.10.9.
import type { ByteSource } from '../../layout/byte-source.js';
import { readArrays } from '../arrays/arrays.js';
import type { ArrayFacts, StoredArray } from '../arrays/stored-array.js';
import { decimal, sampleType, type Reading } from '../reading.js';
import { scaleOf, type Scale } from '../scale.js';
import type { DataSet } from './elements.js';
import { Tag } from './tags.js';

const MAX_GROUPS = 1024;

function scaleIn(channel: DataSet | undefined): Scale {
  const number = (tag: number): number => decimal(channel?.text(tag));
  const unit = channel?.firstItem(Tag.sensitivityUnit)?.text(Tag.codeValue) ?? '';
  const slope = number(Tag.sensitivity) * (number(Tag.sensitivityFactor) || 1);
  return scaleOf(slope, number(Tag.channelBaseline) || 0, unit.replace(/^uV$/, 'µV'));
}

function factsOf(group: DataSet, count: number): ArrayFacts {
  const channels = group.items(Tag.channelDefinitions, count).map((item) => item());
  return {
    rate: decimal(group.text(Tag.waveformRate)),
    channelScales: channels.map(scaleIn),
    channelNames: channels.map(
      (one) =>
        one?.text(Tag.channelLabel) || one?.firstItem(Tag.channelSource)?.text(Tag.codeMeaning),
    ),
  };
}

function arrayOf(group: DataSet | undefined, index: number): StoredArray[] {
  const [data, channels, bits] = [
    group?.element(Tag.waveformData),
    group?.uint16(Tag.waveformChannels),
    group?.uint16(Tag.waveformBits),
  ];
  if (!group || !data || !channels || (bits !== 8 && bits !== 16 && bits !== 32 && bits !== 64))
    return [];
  const interpretation = group.text(Tag.waveformInterpretation) ?? 'SS';
  const encoding = interpretation.startsWith('S') ? 'signed' : 'unsigned';
  return [
    {
      name: `Waveform ${index + 1}`,
      sizes: [Math.floor((8 * data.length) / bits / channels), channels],
      elementBytes: bits / 8,
      sample: sampleType(encoding, bits, group.encoding.bigEndian),
      storage: { offset: data.offset },
      role: 'time-first',
      unviewable: /^[MA]B$/.test(interpretation) ? 'Its samples are companded audio.' : undefined,
      facts: () => factsOf(group, channels),
    },
  ];
}

export function readWaveforms(tags: DataSet, source: ByteSource): Reading | undefined {
  const arrays = tags
    .items(Tag.waveforms, MAX_GROUPS)
    .flatMap((item, index) => arrayOf(item(), index));
  return arrays.length > 0 ? readArrays(source, arrays) : undefined;
}
