import type { Design } from '@shared/definitions/design';
import { preview } from '@shared/definitions/generate';
import { getOrInsert } from '@shared/maps';
import type { FeatureContext } from '../../feature';
import type { Esphome } from '../esphome';

const KEPT = 1000;

/** Asks ESPHome about a design, and remembers by content how many errors it found, for the list of definitions. */
export async function openVerdicts(context: FeatureContext, esphome: Pick<Esphome, 'validate'>) {
  const { store, broker } = context.services;
  const table = await store.table<{ id: string; errors: number }>('esphomeverdicts');
  const versions = new WeakMap<Design, string>();
  // Without this computer's address, which changes nothing that ESPHome minds.
  const versionOf = (design: Design) => getOrInsert(versions, design, () => preview(design).version);

  return {
    /** Absent until ESPHome has seen the design as it is now. */
    errorsIn: (design: Design) => table.get(versionOf(design))?.errors,
    async check(design: Design) {
      const answer = await esphome.validate(preview(design, broker.boardAddress));
      if (!answer.available) return answer;
      const verdict = { id: versionOf(design), errors: answer.problems.length };
      const oldest = Array.from(table.values(), ({ id }) => id).slice(0, -KEPT);
      await table.commit(() => ({ drop: oldest, put: [verdict] }));
      return answer;
    },
  };
}

export type Verdicts = Awaited<ReturnType<typeof openVerdicts>>;
