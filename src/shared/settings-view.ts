import type { FieldSchema } from './entities/description';
import type { Fields } from './entities/entity';

export interface SettingsView {
  id: string;
  label: string;
  schema: FieldSchema;
  values: Fields;
}
