import type { z } from 'zod';
import { describeSchema } from '@shared/entities/describe';
import type { Fields } from '@shared/entities/entity';
import { maskSecrets, withoutMaskedFields } from '@shared/secrets/secret-fields';
import type { SettingsView } from '@shared/settings/settings-view';
import { validate } from '@shared/api/validation';
import { isDiskFull } from './disk-space';
import { asFields, changedSince } from './record-shape';
import type { Table } from './table';

export interface StoredSettings {
  id: string;
  values: Fields;
  /** Absent in what older versions stored. */
  revision?: number;
}

export class SettingsSection<F extends Fields = Fields> {
  /** Frees what the new values would free, for when the disk is too full to store them. */
  makeRoom?: (values: F) => Promise<void>;
  private values: F;
  private readonly listeners = new Set<(values: F, before: F) => void>();

  constructor(
    readonly name: string,
    private readonly label: string,
    private readonly schema: z.ZodType<F>,
    private readonly table: Table<StoredSettings>,
    readonly close: () => void,
  ) {
    this.values = validate(schema, table.get(name)?.values ?? {});
  }

  get(): F {
    return this.values;
  }

  /** Replaces the fields that the patch names; `null` puts one back to its default. */
  async set(patch: unknown): Promise<void> {
    let wanted: F | undefined;
    try {
      await this.commit(patch, (values) => (wanted = values));
    } catch (error) {
      if (!isDiskFull(error) || !wanted || !this.makeRoom) throw error;
      await this.makeRoom(wanted);
      await this.commit(patch);
    }
  }

  private commit(patch: unknown, onValid?: (values: F) => void): Promise<void> {
    return this.table.commit((draft) => {
      const { _revision, ...fields } = asFields(patch);
      const { values: stored = {}, revision = 0 } = draft.get(this.name) ?? {};
      if (_revision != null && _revision !== revision) {
        const current = maskSecrets(validate(this.schema, stored), describeSchema(this.schema));
        throw changedSince('section of the settings', { ...current, _revision: revision });
      }
      const changes = withoutMaskedFields(fields, this.view().values);
      const merged = Object.entries({ ...stored, ...changes }).filter(([, value]) => value != null);
      const values = validate(this.schema, Object.fromEntries(merged));
      onValid?.(values);
      const onStored = () => {
        const before = this.values;
        this.values = values;
        for (const listener of this.listeners) listener(values, before);
      };
      return { put: [{ id: this.name, values, revision: revision + 1 }], onStored };
    });
  }

  onChange(listener: (values: F, before: F) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** For the settings screen. Secrets are masked: once saved, they stay in the core. */
  view(): SettingsView {
    const schema = describeSchema(this.schema);
    const revision = this.table.get(this.name)?.revision ?? 0;
    return { id: this.name, label: this.label, schema, values: maskSecrets(this.values, schema), revision };
  }
}

export class Settings {
  private readonly open = new Map<string, SettingsSection>();

  constructor(private readonly table: Table<StoredSettings>) {}

  get sections(): ReadonlyMap<string, SettingsSection> {
    return this.open;
  }

  section<F extends Fields>(name: string, label: string, schema: z.ZodType<F>): SettingsSection<F> {
    const section = new SettingsSection(name, label, schema, this.table, () => this.open.delete(name));
    this.open.set(name, section as unknown as SettingsSection);
    return section;
  }
}
