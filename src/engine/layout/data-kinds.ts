export type DataKind = 'recording' | 'volume' | 'genome' | 'other';
export const DATA_KINDS = ['recording', 'volume', 'genome', 'other'] as const satisfies DataKind[];
