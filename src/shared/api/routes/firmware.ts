import { z } from 'zod';
import { CHIP_FAMILIES, type ChipFamily } from '../../definitions/chips';
import { firmwareEntity, firmwareName, serialTypeSchema, sha256Schema, type Firmware } from '../../entities/firmware';
import { macSchema } from '../../entities/passport';
import type { Build } from '../../firmware/build';
import { manifestSchema } from '../../flasher/manifest';
import { logQuerySchema, type LogPage } from '../../jobs/job';
import type { StampingStatus } from '../../firmware/stamp/stamp';
import { readRoutes } from '../entity-routes';
import { answer, defineRoutes, type Raw } from '../route-spec';

export const firmwareRoutes = defineRoutes({
  ...readRoutes(firmwareEntity),
  'GET firmwares/:id/delete': { summary: 'Delete one firmware', answer: answer<Raw>() },
  'POST firmwares/:id/delete': { summary: 'Delete one firmware', answer: answer<Raw>() },
  'POST firmwares/:id': {
    summary: 'Rename a firmware',
    body: z.object({ name: firmwareName }),
    answer: answer<Firmware>(),
  },
  'POST firmwares/import': {
    summary: 'Import a merged .bin image',
    access: 'flashBoards',
    upload: true,
    query: z.object({ name: firmwareName.default('firmware.bin') }),
    answer: answer<Firmware>(),
  },
  'POST firmwares/parts': {
    summary: 'Upload one part of a manifest, and get its hash',
    access: 'flashBoards',
    upload: true,
    answer: answer<{ sha256: string }>(),
  },
  'POST firmwares/manifests': {
    summary: 'Import an ESP Web Tools manifest whose parts were uploaded',
    access: 'flashBoards',
    body: z.object({ manifest: manifestSchema, parts: z.array(z.object({ path: z.string(), sha256: sha256Schema })) }),
    answer: answer<Firmware>(),
  },
  'POST firmwares/backups': {
    summary: "Keep a board's whole flash",
    access: 'flashBoards',
    upload: true,
    query: z.object({ mac: macSchema, chip: z.enum(CHIP_FAMILIES), device: z.string().max(100).optional() }),
    answer: answer<Firmware>(),
  },
  'POST firmwares/samples': {
    summary: 'Add the sample image, which only simulated boards accept',
    access: 'flashBoards',
    answer: answer<Firmware>(),
  },
  'GET firmwares/:id/parts/:hash': {
    summary: 'Download one part of a firmware',
    access: 'flashBoards',
    answer: answer<Raw>(),
  },
  'GET firmwares/:id/:file': {
    summary: "Download a firmware's factory, manifest, ota, elf, yaml or log file",
    access: 'flashBoards',
    query: z.object({ chip: z.string().optional(), serialType: serialTypeSchema }),
    answer: answer<Raw>(),
  },
  'POST devices/:id/build/yaml': {
    summary: "Save a device's YAML to ESPHome, without building it",
    access: 'flashBoards',
    answer: answer<{ version: string; chip: ChipFamily }>(),
  },
  'POST devices/:id/build': {
    summary: "Build a device's firmware, unless its configuration is already built",
    access: 'flashBoards',
    query: z.object({ force: z.stringbool().default(false) }),
    answer: answer<Build>(),
  },
  'GET devices/:id/firmware': {
    summary: "Download the factory image of a device's present configuration",
    access: 'flashBoards',
    answer: answer<Raw>(),
  },
  'GET devices/:id/image': {
    summary: "Whether a device's firmware is stamped into a shared image, and why not",
    access: 'viewDevices',
    answer: answer<StampingStatus | null>(),
  },
  'GET builds': { summary: 'The build queue and recent builds', access: 'flashBoards', answer: answer<Build[]>() },
  'GET builds/:id': {
    summary: 'One build, with its log from a line on',
    access: 'flashBoards',
    query: logQuerySchema,
    answer: answer<Build & { log: LogPage }>(),
  },
  'POST builds/:id/cancel': {
    summary: 'Stop a build, with every program that it started',
    access: 'flashBoards',
    answer: answer<Build>(),
  },
});
