import type { InjectionKey } from 'vue';

/** The folder or file on disk that the original is read from. */
export const ORIGINAL_SOURCE: InjectionKey<() => string> = Symbol();

export type Side = 'original' | 'restored' | 'difference';

/** Without an original there is one pane: the restored data is never drawn in its place. */
export function sidesOf(hasOriginal: boolean): Side[] {
  return hasOriginal ? ['original', 'restored', 'difference'] : ['restored'];
}
