import { z } from 'zod';
import type { DeviceNote } from '../../entities/device-note';
import { macSchema } from '../../entities/passport';
import type { Build } from '../../firmware/build';
import {
  choicesSchema,
  exportRequestSchema,
  selectionSchema,
  type FieldStatus,
  type KitEntry,
  type KitPreview,
  type KitUpload,
  type Readiness,
} from '../../kits/kit';
import { answer, defineRoutes, type Raw } from '../route-spec';

// The passphrase comes in a later call, since an upload has only its URL, which is no place for one.
const unlockedChoices = choicesSchema.extend({ passphrase: z.string().optional() });

export const kitRoutes = defineRoutes({
  'GET kits': {
    summary: 'The kits that were made or imported here, newest first',
    access: 'carryKits',
    answer: answer<KitEntry[]>(),
  },
  'POST kits/check': {
    summary: 'Whether devices are ready for work offline, and what is missing or stale',
    access: 'carryKits',
    body: selectionSchema,
    answer: answer<Readiness>(),
  },
  'POST kits/build': {
    summary: 'Queue a build for each of the devices whose firmware is missing or stale',
    access: 'carryKits',
    body: selectionSchema,
    answer: answer<Build[]>(),
  },
  'POST kits/export': {
    summary: 'Make a kit, and download it',
    access: 'carryKits',
    body: exportRequestSchema,
    answer: answer<Raw>(),
  },
  'POST kits/imports': {
    summary: 'Upload a kit, without importing it',
    access: 'carryKits',
    upload: true,
    answer: answer<KitUpload>(),
  },
  'POST kits/imports/:id/preview': {
    summary: 'What an uploaded kit would change, and its conflicts',
    access: 'carryKits',
    body: unlockedChoices,
    answer: answer<KitPreview>(),
  },
  'POST kits/imports/:id/apply': {
    summary: 'Import an uploaded kit. Each conflict needs a choice',
    access: 'carryKits',
    body: unlockedChoices,
    answer: answer<KitPreview>(),
  },
  'POST kits/imports/:id/delete': { summary: 'Drop an uploaded kit', access: 'carryKits', answer: answer<Raw>() },
  'GET kits/field': {
    summary: 'The devices that came in kits, and the broker addresses that they expect',
    access: 'carryKits',
    answer: answer<FieldStatus>(),
  },
  'POST kits/field/port': {
    summary: "Move the built-in broker to a port that the firmware of a kit's device expects",
    access: 'carryKits',
    body: z.object({ port: z.number().int() }),
  },
  'POST kits/adopt': {
    summary: "Make devices from a kit this computer's own, so that their next firmware uses its address",
    access: 'carryKits',
    body: z.object({ devices: z.array(z.string()).min(1) }),
    answer: answer<{ devices: string[] }>(),
  },
  'POST devices/:id/replace-board': {
    summary: "Record that a flashed board has replaced the device's others: their passports go, and a note is added",
    access: 'flashBoards',
    body: z.object({ mac: macSchema, reason: z.string().trim().max(2000).default('') }),
    answer: answer<{ retired: string[]; note: DeviceNote }>(),
  },
});
