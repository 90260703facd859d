import { type EntityDescription } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { capitalise } from '@shared/text/capitalise';
import { refresh } from '../../api/queries';
import { recordsAt } from '../../api/records';
import { askName } from '../../ui/ask-name';
import { toast } from '../../ui/toasts';

/** Asks for a name, and copies the record under it. Lists mask secrets, so the record is read afresh. */
export async function duplicate(
  entity: EntityDescription,
  id: string,
  change = (record: Fields) => record,
): Promise<void> {
  const name = await askName({ title: `Duplicate ${id}`, label: 'Name of the copy', confirm: 'Duplicate' });
  if (!name) return;
  const records = recordsAt(entity.name);
  await records.create({ ...change(await records.read(id)), name });
  toast(`${capitalise(entity.singular)} created`, name);
  await refresh(entity.name);
}
