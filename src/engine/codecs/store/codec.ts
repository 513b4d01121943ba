export const storeCodec = {
  modes: {
    store: { description: 'Keeps the bytes as they are, and saves nothing.', kinds: DATA_KINDS },
  },
  transforms: [storeTransform],
  regionsOf: () => [],
  encoders: [storeEncoder],
} satisfies Codec;
