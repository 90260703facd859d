import type { Fields } from '../entities/entity';

export interface TrashItem {
  /** Names this deletion: the same record id can be in the trash more than once. */
  id: string;
  entity: string;
  kind: string;
  name: string;
  deleted: string;
  deletedBy: string;
  record: Fields;
}
