import type { DataKind } from '../layout/data-kinds.js';
import type { Region } from '../layout/shape.js';

/** What a recogniser makes of a file. */
export interface Recognition {
  kind: DataKind;
  /** Such as `EDF+` or `DICOM`; empty when unknown. */
  format: string;
  /** Such as `64 channels, 160 Hz`. Nothing that identifies a patient. */
  summary: string;
  /** The ranges that have a shape, in order and apart. What lies between them is kept as bytes. */
  regions: Region[];
  /** Files with one key are slices of one volume, coded together in order of position. */
  series?: {
    key: string;
    position: number;
    /** Of a DICOM slice, the same text for all that are parallel. */
    orientation?: string;
    /** They are no slices, but the chunk files of one array. */
    isArray?: boolean;
  };
  /** It holds other files or compressed streams, and its regions say nothing of those. */
  hasMembers?: boolean;
  /** For headerless samples: the layout inferred or stated, as `--layout` takes it. */
  layout?: string;
  /** Why a file that looks like a known format gets no model of its own. */
  reason?: string;
}
