import { Random } from '../../src/engine/samples/random.js';
import { randomSubject } from './history.js';
import { randomInjury, type Injury } from './injury.js';
import { runTrial, type Outcome } from './trial.js';

export interface Result extends Outcome {
  kind: Injury['kind'];
  /** Enough to make the same injury again. */
  story: string;
}

/** Injures one archive for each seed, many times over. SOURCE_DATE_EPOCH must be set. */
export async function* campaign(
  seeds: Iterable<number>,
  injuriesEach: number,
  folder: string,
): AsyncGenerator<Result> {
  for (const seed of seeds) {
    const random = new Random(seed);
    const subject = await randomSubject(random, folder);
    for (let count = 0; count < injuriesEach; count++) {
      const injury = randomInjury(random, subject);
      const story = `seed ${seed} (${subject.story}; ${subject.bytes.length} bytes), injury ${count}: ${injury.story}`;
      const outcome = await runTrial(subject, injury, folder).catch((cause: unknown) => {
        throw new Error(story, { cause });
      });
      yield { ...outcome, kind: injury.kind, story };
    }
  }
}
