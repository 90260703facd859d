import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';
import { sha256Schema } from './firmware';
import { macSchema } from './passport';
import { STEP_KINDS } from './work-order';

/** What Wirebench saw, in the order in which a step needs it. No route writes these. */
export const EVIDENCE_TYPES = ['flash', 'online', 'checks'] as const;
export type EvidenceType = (typeof EVIDENCE_TYPES)[number];

export const MAX_ENTRY_TEXT = 5000;

const name = z.string().max(254);

/** One thing that was done or seen for a work order. Entries are only ever added, so two computers' never conflict. */
export const workEntryEntity = defineEntity({
  // With a hyphen, which no object's name has.
  name: 'work-entries',
  singular: 'work entry',
  plural: 'work entries',
  access: { read: 'viewDevices' },
  schema: z.object({
    order: name.meta({ search: true }),
    step: name.optional().meta({ hint: 'Absent for a note or a photo of the whole visit' }),
    stepKind: z.enum(STEP_KINDS).optional().meta({ hint: 'What the step was at that time' }),
    stepText: z.string().max(500).optional(),
    device: name.optional().meta({ belongsTo: 'devices', search: true }),
    type: z.enum([...EVIDENCE_TYPES, 'tick', 'note', 'reading', 'photo', 'byHand', 'notDone']),
    at: z.iso.datetime(),
    user: name.meta({ search: true }),
    computer: name,
    text: z.string().max(MAX_ENTRY_TEXT).optional().meta({ search: true }),
    outcome: z
      .enum(['passed', 'failed', 'refused'])
      .optional()
      .meta({ hint: 'Of evidence. A flash is refused if it was written, but not as the step asks' }),
    simulated: z.boolean().optional(),
    flash: name.optional().meta({ hint: 'The entry of the flash log that this evidence is or follows' }),
    via: z.enum(['serial', 'ota']).optional(),
    mac: macSchema.optional().meta({ label: 'MAC', search: true }),
    replaces: z.array(macSchema).max(101).optional(),
    version: z.string().max(200).optional(),
    needsChecks: z.boolean().optional().meta({ hint: 'Its definition had checks when it came online' }),
    value: z.number().optional(),
    unit: z.string().max(20).optional(),
    photo: sha256Schema.optional(),
    withdraws: z.array(name).optional().meta({ hint: 'The entries that no longer count' }),
  }),
});

export type WorkEntryFields = z.output<typeof workEntryEntity.schema>;
export type WorkEntry = ItemOf<typeof workEntryEntity>;
