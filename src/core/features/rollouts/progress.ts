import type { Rollout, RolloutFields } from '@shared/entities/rollout';
import { omit } from '@shared/values';
import type { Collection } from '../../store/collection';
import { SYSTEM } from '../../store/record-source';

/** A rollout's record while it is worked on. Changes are made in place, and those of a whole wave share one write. */
export class RolloutProgress {
  readonly rollout: Rollout;
  private writing: Promise<unknown> = Promise.resolve();
  private next?: Promise<unknown>;

  constructor(
    private readonly rollouts: Collection<RolloutFields>,
    id: string,
  ) {
    this.rollout = structuredClone(rollouts.require(id));
  }

  /** Resolves once the change, of the rollout or of a part of it, would outlast a crash. */
  async set<Part extends object>(part: Part, changes: Partial<Part>): Promise<void> {
    Object.assign(part, changes);
    const write = () => {
      this.next = undefined;
      const fields = structuredClone(omit(this.rollout, ['_revision']));
      return (this.writing = this.rollouts.update(
        fields.id,
        { ...fields, isPausing: fields.isPausing ?? null },
        SYSTEM,
        { quiet: true },
      ));
    };
    await (this.next ??= this.writing.then(write, write));
  }
}
