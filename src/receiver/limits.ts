export const MIB = 2 ** 20;

export const LIMITS = {
  frameBytes: 64 * MIB,
  stepBytes: 64 * MIB,
  allStepsBytes: 192 * MIB,
  steps: 64,
  needs: 65_536,
  needDepth: 16,
  catalogBytes: 32 * MIB,
  frames: 4_194_304,
  entries: 20_000_000,
  indexEntries: 200_000_000,
  parts: 100_000,
  partNumber: 2 ** 30,
  commits: 100_000,
  pathBytes: 4096,
  pathNames: 512,
  fileBytes: 2 ** 43,
};
