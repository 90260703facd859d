import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';

/** An entry in a device's logbook. */
export const deviceNoteEntity = defineEntity({
  name: 'devicenotes',
  singular: 'note',
  plural: 'notes',
  access: { read: 'viewDevices', write: 'writeNotes', delete: 'writeNotes' },
  schema: z.object({
    device: z.string().min(1).max(64).meta({ belongsTo: 'devices', static: true, search: true, hidden: true }),
    text: z.string().trim().min(1, 'Required').max(20_000).meta({ multiline: true, search: true, size: 2 }),
    user: z.string().max(254).default('').meta({ readOnly: true, hidden: true }),
  }),
});

export type DeviceNote = ItemOf<typeof deviceNoteEntity>;
