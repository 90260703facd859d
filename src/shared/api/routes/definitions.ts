import { z } from 'zod';
import { describeComponent } from '../../definitions/describe-component';
import type { Missing } from '../../definitions/import/needs';
import type { Subsystem } from '../../definitions/subsystem';
import type { Wiring } from '../../definitions/wiring-sheet';
import { deviceBoard, type DeviceBoard } from '../../entities/device-board';
import { deviceCore } from '../../entities/device-core';
import {
  definitionName,
  definitionSchema,
  definitionSecrets,
  deviceDefinition,
  type DeviceDefinition,
} from '../../entities/device-definition';
import { deviceSdk } from '../../entities/device-sdk';
import type { Item } from '../../entities/entity';
import type { EsphomeProblem } from '../../esphome/esphome-status';
import { crudRoutes } from '../entity-routes';
import type { Page } from '../list-query';
import { answer, defineRoutes } from '../route-spec';
import type { ProfileView } from '../../profile/profile';
import type { CatalogueFile } from '../../definitions/esphome/facts';

const texts = z.record(z.string(), z.string()).optional();

export const definitionRoutes = defineRoutes({
  ...crudRoutes(deviceSdk),
  ...crudRoutes(deviceCore),
  ...crudRoutes(deviceBoard),
  ...crudRoutes(deviceDefinition),
  'GET devicedefinitions/:name/revisions': {
    summary: 'The saves of a definition, newest first',
    answer: answer<{ revision: number; saved: string; user: string }[]>(),
  },
  'GET devicedefinitions/:name/revisions/:revision': {
    summary: 'A definition as it was at one save',
    answer: answer<Item<DeviceDefinition>>(),
  },
  'GET devicecomponents': {
    summary: 'The catalogue of components',
    answer: answer<Page<ReturnType<typeof describeComponent>>>(),
  },
  'GET esphomeboards': {
    summary: 'The boards that ESPHome knows, with their named pins. A definition may name one as its board',
    query: z.object({ search: z.string().max(200).optional() }),
    answer: answer<Page<{ id: string; name: string; chip: string; wifi: boolean; pins: Record<string, number> }>>(),
  },
  'POST esphomeboards/:id': {
    summary: "Adds one of ESPHome's boards to the device boards, with its core, unless it is there",
    answer: answer<Item<DeviceBoard>>(),
  },
  'GET devicecomponents/:type': {
    summary: 'One component, with the settings inside its groups',
    answer: answer<ReturnType<typeof describeComponent>>(),
  },
  'GET studio/catalogue': {
    summary: "The facts of ESPHome's components, for the editor. Null if they are of the version `unless`",
    query: z.object({ unless: z.string().optional() }),
    answer: answer<CatalogueFile | null>(),
  },
  'GET deviceboards/:name/sdks': { summary: "The SDKs that a board's core offers", answer: answer<string[]>() },
  'GET devicedefinitions/:name/yaml': {
    summary: "A definition's ESPHome configuration and the text of its secrets.yaml",
    answer: answer<{ yaml: string; secrets: string }>(),
  },
  'GET devicedefinitions/:name/subsystems': {
    summary: 'The actions and monitors of each part and each other entity of a definition',
    access: 'viewDevices',
    answer: answer<Subsystem[]>(),
  },
  'GET devicedefinitions/:name/wiring': {
    summary: "A definition's wiring sheet: its board, what goes to each pin, and its parts",
    access: 'flashBoards',
    answer: answer<Wiring>(),
  },
  'GET devicedefinitions/:name/profile': {
    summary: 'Whether ESPHome has resolved a definition, and the name, prefix and broker that it sets',
    answer: answer<ProfileView>(),
  },
  'POST devicedefinitions/:name/profile': {
    summary: 'Agree that ESPHome may download and run the components that a definition names, and resolve it',
    answer: answer<ProfileView>(),
  },
  'GET devicedefinitions/:name/substitutions': {
    summary: "Which of a device's substitutions a definition uses, and those that it declares itself",
    answer: answer<{ builtIn: string[]; own: { name: string; value: string }[] }>(),
  },
  'GET devicedefinitions/:name/problems': {
    summary: "What the editor's checks find in a definition",
    answer: answer<
      {
        rule: string;
        severity: 'error' | 'warning';
        message: string;
        acknowledged: boolean;
        param?: string;
        part?: string;
      }[]
    >(),
  },
  'GET studio/broker': {
    summary: 'The broker address that generated YAML gets',
    answer: answer<{ host: string; port: number }>(),
  },
  'POST studio/check': {
    summary: 'What the installed ESPHome finds wrong with a definition, saved or not',
    body: definitionSchema,
    answer: answer<{ available: boolean; problems: EsphomeProblem[] }>(),
  },
  'POST devicedefinitions/:name/check': {
    summary: "A definition's count of errors, after asking ESPHome unless that could run a stranger's code",
    answer: answer<{
      errors: number;
      /** Whether ESPHome has seen it as it is now. */
      checkedByEsphome: boolean;
    }>(),
  },
  'POST imports/esphome': {
    summary: 'Makes a definition from an ESPHome file',
    body: z.object({ name: definitionName, yaml: z.string(), secrets: definitionSecrets, files: texts }),
    answer: answer<Item<DeviceDefinition> & { missing: Missing }>(),
  },
});
