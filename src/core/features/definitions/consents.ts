import { runnableCodeOf, type DeviceDefinition } from '@shared/entities/device-definition';
import { sha256Of } from '../../sha256';
import type { Table } from '../../store/table';
import type { Settings } from './resolvable';

export interface ConsentRow {
  /** The definition's name, or a substitution's digest. */
  id: string;
  /** Of the text that came in a kit. Absent once an admin has agreed. */
  held?: string;
}

const digestOf = (definition: DeviceDefinition) => sha256Of(runnableCodeOf(definition));

/** A substitution is written into YAML and lambdas as it is. A word or a number can start nothing there. */
const substitutionIds = ({ substitutions }: Pick<Settings, 'substitutions'>) =>
  Object.entries(substitutions)
    .filter(([, value]) => typeof value === 'string' && !/^[\w .:-]*$/.test(value))
    .map((entry) => `substitution ${sha256Of(JSON.stringify(entry))}`);

/** Resolving a configuration runs its external components. This is who may: a kit's author is not an admin here. */
export class Consents {
  constructor(private readonly table: Table<ConsentRow>) {}

  /** An edit is no consent, and nor is making a copy. */
  isHeld(definition: DeviceDefinition, settings: Settings): boolean {
    // An admin has linked its folder, and no kit can change it.
    if (definition.linked) return false;
    if (substitutionIds(settings).some((id) => this.table.get(id))) return true;
    const own = this.table.get(definition.name);
    if (own) return own.held !== undefined;
    // All that hold no code have one digest, and are no copies of each other for that.
    if (runnableCodeOf({ ...definition, yaml: definition.yaml || undefined }) === runnableCodeOf({})) return false;
    const digest = digestOf(definition);
    return [...this.table.values()].some(({ held }) => held === digest);
  }

  /** Also to its fetching packages and components from elsewhere. */
  isAgreed(name: string): boolean {
    const own = this.table.get(name);
    return own !== undefined && own.held === undefined;
  }

  /** For what a kit is about to store. With `before`, a text that stays as it is here keeps its standing. */
  hold(changes: { before?: DeviceDefinition; after: DeviceDefinition }[]): Promise<void> {
    const put = changes
      .filter(({ before, after }) => !before || digestOf(before) !== digestOf(after))
      .map(({ after }) => ({ id: after.name, held: digestOf(after) }));
    return this.table.commit(() => ({ put }));
  }

  /** By their value, so that the hold stays through a rename, or a change of definition. */
  holdSubstitutions(
    changes: { before?: Settings['substitutions']; after: Settings['substitutions'] }[],
  ): Promise<void> {
    const put = changes.flatMap(({ before = {}, after }) => {
      const known = substitutionIds({ substitutions: before });
      return substitutionIds({ substitutions: after }).flatMap((id) => (known.includes(id) ? [] : { id, held: id }));
    });
    return this.table.commit(() => ({ put }));
  }

  /** To a definition, with these devices' substitutions. */
  agree(name: string, settings: Settings[]): Promise<void> {
    return this.table.commit(() => ({ put: [{ id: name }], drop: settings.flatMap(substitutionIds) }));
  }

  /** A hold stays, since the trash can bring the definition back. */
  forget(name: string): Promise<void> {
    return this.table.commit(() => ({ drop: this.isAgreed(name) ? [name] : [] }));
  }
}
