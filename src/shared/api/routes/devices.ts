import { z } from 'zod';
import { deviceBatchSchema, deviceEntity, wireguardPeerSchema, type Device } from '../../entities/device';
import { settingName, settingValue } from '../../definitions/settings';
import { deviceNoteEntity } from '../../entities/device-note';
import { bulkEditSchema, type BulkEditPreview } from '../../devices/bulk-edit';
import { deviceFilterSchema, type FilterChoices } from '../../devices/device-filter';
import type {
  DeviceView,
  FirmwareDiff,
  FleetOverview,
  ListedDevice,
  SettingState,
  StaleAddress,
} from '../../devices/device-state';
import { adoptionSchema, nativeLinkChangeSchema, type NativeLinkView } from '../../links/native-link';
import type { ImportReport } from '../../records/record-import';
import { crudRoutes } from '../entity-routes';
import { answer, defineRoutes, type Raw } from '../route-spec';
import { importQuerySchema } from './records';

const forEmptyCells = z.string().optional().meta({ description: 'For new devices whose row has none' });

export const deviceRoutes = defineRoutes({
  ...crudRoutes(deviceEntity, answer<ListedDevice>()),
  ...crudRoutes(deviceNoteEntity),
  'GET devices/:id/yaml': {
    summary: "A device's ESPHome configuration and its secrets.yaml",
    answer: answer<{ yaml: string; secrets: string; files: Record<string, string>; version: string }>(),
  },
  'GET devices/:id/state': {
    summary: "A device's presence, subsystems, latest values and pending commands",
    access: 'viewDevices',
    answer: answer<DeviceView>(),
  },
  'GET devices/:id/settings': {
    summary: "A device's settings, as wanted and as it reports them",
    access: 'viewDevices',
    answer: answer<SettingState[]>(),
  },
  'POST devices/:id/settings': {
    summary: "Change some of a device's settings, with no build. Null goes back to the definition's value",
    access: 'controlDevices',
    body: z.record(settingName, settingValue.nullable()),
    answer: answer<SettingState[]>(),
  },
  'GET devices/:id/diff': {
    summary: 'The configuration that a device runs, beside the one that its definition gives now',
    access: 'flashBoards',
    answer: answer<FirmwareDiff>(),
  },
  'POST devices/:id/subsystems/:subsystem/actions/:action': {
    summary: 'Send an action to a device, or hold it until the device wakes',
    access: 'controlDevices',
    body: z.object({ value: z.unknown().optional() }).optional(),
    answer: answer<{ status: string; topic: string; payload: string }>(),
  },
  'GET devices/:id/subsystems/:subsystem/monitors/:monitor': {
    summary: "A monitor's latest value and its age",
    access: 'viewDevices',
    answer: answer<{
      topic: string;
      value: unknown;
      text: string | null;
      at: number | null;
      ageSeconds: number | null;
      simulated: boolean;
    }>(),
  },
  'POST devices/:id/pending/:command/delete': {
    summary: 'Cancel a pending command',
    access: 'controlDevices',
    answer: answer<Raw>(),
  },
  'POST devices/:id/rotate-password': {
    summary: 'Give a device a new broker password. It is shut out until it is flashed again',
    answer: answer<Device>(),
  },
  'GET devices/:id/wireguard': {
    summary: "A device's WireGuard public key and the server's peer entry",
    answer: answer<{ publicKey: string; peerEntry: string } | null>(),
  },
  'POST devices/:id/wireguard': {
    summary: 'Generate WireGuard keys for a device',
    body: wireguardPeerSchema,
    answer: answer<{ publicKey: string; peerEntry: string } | null>(),
  },
  'POST devices/:id/native-link': {
    summary: "Change how a device is reached over ESPHome's native API, and try it at once",
    body: nativeLinkChangeSchema,
    answer: answer<NativeLinkView | null>(),
  },
  'POST fleet/adopt': {
    summary: "Adopt the running board at an address, over ESPHome's native API",
    body: adoptionSchema,
    answer: answer<Device>(),
  },
  'GET fleet': {
    summary: 'How many devices are online, and the open alerts',
    access: 'viewDevices',
    query: deviceFilterSchema,
    answer: answer<FleetOverview>(),
  },
  'GET fleet/filters': {
    access: 'viewDevices',
    summary: 'The sites, tags and locations that devices can be filtered by',
    query: deviceFilterSchema.pick({ site: true }),
    answer: answer<FilterChoices>(),
  },
  'POST fleet/devices': {
    summary: 'Create many devices from one definition: all of them, or none',
    access: 'editDevices',
    body: deviceBatchSchema,
    answer: answer<{ names: string[] }>(),
  },
  'POST fleet/devices/import': {
    summary: 'Check a table of devices, and with commit=1 store all of its rows or none',
    access: 'editDevices',
    upload: true,
    query: importQuerySchema.extend({ deviceDefinition: forEmptyCells, site: forEmptyCells }),
    answer: answer<ImportReport>(),
  },
  'GET fleet/devices/template': {
    summary: "An empty table of devices, with a column for each of a definition's substitutions",
    access: 'editDevices',
    query: z.object({ deviceDefinition: z.string().optional() }),
    answer: answer<Raw>(),
  },
  'POST fleet/edit/preview': {
    summary: 'What an edit would change in each device, and which would then need new firmware',
    access: 'editDevices',
    body: bulkEditSchema,
    answer: answer<BulkEditPreview>(),
  },
  'POST fleet/edit': {
    summary: 'Edit many devices: all of them, or none',
    access: 'editDevices',
    body: bulkEditSchema.extend({
      fingerprint: z.string().optional().meta({ description: "The preview's. If it no longer holds, that is a 409" }),
    }),
    answer: answer<BulkEditPreview>(),
  },
  'GET fleet/stale-addresses': {
    summary: 'Devices whose firmware looks for the broker at an address that it no longer has',
    access: 'viewDevices',
    answer: answer<StaleAddress[]>(),
  },
});
