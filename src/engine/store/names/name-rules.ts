// The names that each system's drives allow. docs/platforms.md states the rules.
import type { PathText } from '../../base/path-text.js';

export const NAME_SYSTEMS = ['linux', 'macos', 'windows'] as const;
export type NameSystem = (typeof NAME_SYSTEMS)[number];

export interface NameRules {
  /** The name itself, or the nearest that is allowed. */
  fit(name: PathText): PathText;
  /** The same for all names that a drive takes for one. */
  keyOf(name: PathText): string;
}

const STRAY_BYTES = /[\udc80-\udcff]/gu;
// eslint-disable-next-line no-control-regex
const FORBIDDEN_ON_WINDOWS = /[\x01-\x1f"*:<>?\\|\udc80-\udcff]|[. ]$/gu;
const DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))/i;

function escaped(character: string): string {
  return `%${(character.charCodeAt(0) & 0xff).toString(16).toUpperCase().padStart(2, '0')}`;
}

/** NTFS changes one character for one, so `ß` is not `SS`. */
function capitalOf(character: string): string {
  const capital = character.toUpperCase();
  return capital.length === character.length ? capital : character;
}

/** Linux allows all that an archive can hold. */
export const NAME_RULES: Record<Exclude<NameSystem, 'linux'>, NameRules> = {
  macos: {
    fit: (name) => name.replace(STRAY_BYTES, escaped),
    keyOf: (name) => name.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD'),
  },
  windows: {
    fit: (name) => name.replace(FORBIDDEN_ON_WINDOWS, escaped).replace(DEVICE, '$&_'),
    keyOf: (name) => name.replace(/[a-z]+|[^ -~]/gu, capitalOf),
  },
};

/** On Windows no other rules are safe, since a backslash or a colon could lead out of a folder. */
export function nameSystemFor(wanted?: NameSystem, platform = process.platform): NameSystem {
  if (platform === 'win32') return 'windows';
  return wanted ?? (platform === 'darwin' ? 'macos' : 'linux');
}
