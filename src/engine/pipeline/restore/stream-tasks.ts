// The steps of a long file's recovery, which several threads share.

export interface DecodeRequest {
  frames: FramesHandle;
  frame: number;
  /** In shared memory. */
  room: Uint8Array;
}

export const decodeFrameTask = defineTask('decodeFrame', ({ frames, frame, room }: DecodeRequest) =>
  decodeTimed(FrameStore.of(frames), frame, room),
);

export const rebuildSegmentTask = defineTask(
  'rebuildSegment',
  ({ wrapper, recipe, window }: SegmentWork & { wrapper: string }): DecodedFrame => {
    const started = performance.now();
    const bytes = rebuildSegment(wrapperNamed(wrapper), recipe, window);
    return { bytes, recoveryMs: performance.now() - started };
  },
);

export const writePartsTask = defineTask('writeParts', writeParts);
