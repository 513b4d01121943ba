export const volumeCodec = {
  modes: {
    volume: {
      description: 'Predicts each voxel from its neighbours and from the slice before.',
      method: 'Predicting each voxel from its neighbours',
      kinds: ['volume'],
    },
  },
  transforms: [volumeTransform],
  specialty: 'volume',
  encoders: [volumeEncoder],
  gpu: volumeOnGpu,
} satisfies Codec;
