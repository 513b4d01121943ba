export interface DeviceWork {
  name: string;
  /** The source bytes that it coded or recovered. The CPU has all that no card did. */
  bytes: number;
  /** For how long it had work. */
  busyMs: number;
  /** Why a card was given up. */
  failure: string | null;
}

/** One codec on one device, with synthetic data. A card's figures include the transfers. */
export interface DeviceSpeed {
  device: string;
  mode: string;
  /** It coded every block to the CPU's bytes, and recovered every one. If not, it has no figures. */
  agrees: boolean;
  encodeBytesPerSecond: number | null;
  recoverBytesPerSecond: number | null;
}

export interface DeviceReport {
  /** The devices that did the work, and why if a card was given up. */
  device: string;
  /** The CPU, and then each card that the job started. */
  devices: DeviceWork[];
}
