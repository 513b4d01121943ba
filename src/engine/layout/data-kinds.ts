export const DATA_KINDS = ['recording', 'volume', 'genome', 'other'] as const;
export type DataKind = (typeof DATA_KINDS)[number];
