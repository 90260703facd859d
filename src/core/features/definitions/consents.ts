import { createHash } from 'node:crypto';
import { codeOf, type DeviceDefinition } from '@shared/entities/device-definition';
import type { Table } from '../../store/table';

export interface ConsentRow {
  /** The definition's name. */
  id: string;
  /** Of the text that came in a kit. Absent once an admin has agreed. */
  held?: string;
}

const digestOf = (definition: DeviceDefinition) => createHash('sha256').update(codeOf(definition)).digest('hex');

/** Resolving a configuration runs its external components. This is who may: a kit's author is not an admin here. */
export class Consents {
  constructor(private readonly table: Table<ConsentRow>) {}

  /** An edit is no consent, and nor is making a copy. */
  isHeld(definition: DeviceDefinition): boolean {
    const own = this.table.get(definition.name);
    if (own) return own.held !== undefined;
    const digest = digestOf(definition);
    return [...this.table.values()].some(({ held }) => held === digest);
  }

  /** Also to its fetching packages and components from elsewhere. */
  isAgreed(name: string): boolean {
    const own = this.table.get(name);
    return own !== undefined && own.held === undefined;
  }

  /** For what a kit is about to store. A text that stays as it is here keeps its standing. */
  hold(changes: { before?: DeviceDefinition; after: DeviceDefinition }[]): Promise<void> {
    const put = changes
      .filter(({ before, after }) => !before || digestOf(before) !== digestOf(after))
      .map(({ after }) => ({ id: after.name, held: digestOf(after) }));
    return this.table.commit(() => ({ put }));
  }

  agree(name: string): Promise<void> {
    return this.table.commit(() => ({ put: [{ id: name }] }));
  }

  /** A hold stays, since the trash can bring the definition back. */
  forget(name: string): Promise<void> {
    return this.table.commit(() => ({ drop: this.isAgreed(name) ? [name] : [] }));
  }
}
