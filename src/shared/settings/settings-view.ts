import type { FieldSchema } from '../entities/description';
import type { Fields } from '../entities/entity';

export interface SettingsView {
  id: string;
  label: string;
  schema: FieldSchema;
  values: Fields;
  /** Send it as `_revision` with a change, which is then refused if the section has changed since. */
  revision: number;
}
