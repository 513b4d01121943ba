import type { Cost } from './file-tally.js';

/** Divides a frame's cost by weight. The whole bytes of the shares add up to the frame's exactly. */
export function apportion(cost: Cost, weights: number[]): Cost[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (!(total > 0))
    return weights.length > 0
      ? apportion(
          cost,
          weights.map(() => 1),
        )
      : [];
  let before = 0;
  return weights.map((weight) => {
    const [from, to] = [before / total, (before += weight) / total];
    const bytes = (whole: number): number => Math.round(whole * to) - Math.round(whole * from);
    return {
      modelBytes: bytes(cost.modelBytes),
      payloadBytes: bytes(cost.payloadBytes),
      otherBytes: bytes(cost.otherBytes),
      encodeMs: cost.encodeMs * (to - from),
      recoveryMs: cost.recoveryMs * (to - from),
    };
  });
}
