/** What a transform is given. It returns exactly `size` bytes. */
export interface Step {
  body: Buffer;
  inputs: Buffer[];
  size: number;
  /** For each frame that this one needs, a way to get its decoded bytes. */
  needs: (() => Buffer)[];
}

export const NOTHING = Buffer.alloc(0);
