import { describeEntity } from '@shared/entities/describe';
import { fieldsOf, type FieldSchema } from '@shared/entities/description';
import type { Entity, Fields } from '@shared/entities/entity';
import { apiEntity, objectEntity, pageEntity, taskEntity } from '@shared/entities/low-code';
import type { CustomFields } from '../../form/form-context';
import { CodeWarnings, type CodeListName } from './code-warnings';
import { KeysField } from './keys/keys-field';

function codeList(source: Entity<Fields, CodeListName>, customFields?: CustomFields) {
  const entity = describeEntity(source);
  // What only chooses the template has no meaning once the file exists.
  const kept = fieldsOf(entity.schema).filter(([, field]) => !field.writeOnly);
  const existing: FieldSchema = { ...entity.schema, properties: Object.fromEntries(kept) };
  return {
    entity,
    order: { by: 'name', direction: 'asc' as const },
    banner: <CodeWarnings list={source.name} />,
    deleteNote: 'Its file goes to the trash.',
    form: { schema: (mode: string) => (mode === 'add' ? entity.schema : existing), customFields },
  };
}

/** What each list's screen and its template dialog have in common. */
export const CODE_LISTS = {
  objects: codeList(objectEntity, { keys: KeysField }),
  apis: codeList(apiEntity),
  pages: codeList(pageEntity),
  tasks: codeList(taskEntity, { params: KeysField }),
};
