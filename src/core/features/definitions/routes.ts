import { z } from 'zod';
import { catalogue } from '@shared/devices/catalogue';
import { checkDesign } from '@shared/devices/checks/check-design';
import { describeComponent } from '@shared/devices/describe-component';
import { preview, subsystemsOf } from '@shared/devices/generate';
import { importDefinition } from '@shared/devices/import/importing';
import { mayRunForeignCode, missingFrom } from '@shared/devices/import/needs';
import { nameOf } from '@shared/devices/part';
import { definitionName, definitionSecrets, deviceDefinition } from '@shared/entities/device-definition';
import type { FeatureContext } from '../../feature';
import type { Verdicts } from './esphome-verdicts';
import type { Library } from './library';

const texts = z.record(z.string(), z.string()).optional();

export function addRoutes(context: FeatureContext, library: Library, verdicts: Verdicts): void {
  const { cores, boards, definitions, checks, coreOf, designFor, designNamed } = library;

  context.route({
    method: 'GET',
    path: '/adminapi/v1/devicecomponents',
    summary: 'The catalogue of components',
    handle() {
      const items = catalogue.map(describeComponent);
      return { items, total: items.length, itemsPerPage: items.length, page: 0, pages: 1 };
    },
  });

  context.route({
    method: 'GET',
    path: '/adminapi/v1/deviceboards/:name/sdks',
    summary: "The SDKs that a board's core offers",
    handle: ({ param }) => coreOf(param('name')).sdks,
  });

  context.route({
    method: 'GET',
    path: '/adminapi/v1/devicedefinitions/:name/yaml',
    summary: "A definition's ESPHome configuration and the text of its secrets.yaml",
    handle({ param }) {
      const { yaml, secrets } = preview(designNamed(param('name')), context.services.broker.boardAddress);
      return { yaml, secrets };
    },
  });

  context.route({
    method: 'GET',
    path: '/adminapi/v1/devicedefinitions/:name/subsystems',
    summary: 'The actions and monitors of each part of a definition',
    handle: ({ param }) => subsystemsOf(designNamed(param('name'))),
  });

  context.route({
    method: 'GET',
    path: '/adminapi/v1/devicedefinitions/:name/problems',
    summary: "What the editor's checks find in a definition",
    handle({ param }) {
      const design = designNamed(param('name'));
      return checkDesign(design).map(({ rule, severity, message, part, param: parameter, acknowledged = false }) => ({
        rule,
        severity,
        message,
        acknowledged,
        param: parameter,
        part: part === undefined ? undefined : nameOf(design.parts[part]!),
      }));
    },
  });

  context.route({
    method: 'GET',
    path: '/adminapi/v1/studio/broker',
    summary: 'The broker address that generated YAML gets',
    handle: () => context.services.broker.boardAddress,
  });

  context.route({
    method: 'POST',
    path: '/adminapi/v1/studio/check',
    summary: 'What the installed ESPHome finds wrong with a definition, saved or not',
    body: deviceDefinition.schema,
    handle: ({ body }) => verdicts.check(designFor(body)),
  });

  context.route({
    method: 'POST',
    path: '/adminapi/v1/devicedefinitions/:name/check',
    summary: "A definition's count of errors, after asking ESPHome unless that could run a stranger's code",
    async handle({ param }) {
      const design = designNamed(param('name'));
      if (!mayRunForeignCode(design)) await verdicts.check(design);
      const definition = definitions.require(param('name'));
      return { errors: checks.errors(definition), checkedByEsphome: checks.checkedByEsphome(definition) };
    },
  });

  context.route({
    method: 'POST',
    path: '/adminapi/v1/imports/esphome',
    summary: 'Makes a definition from an ESPHome file',
    body: z.object({ name: definitionName, yaml: z.string(), secrets: definitionSecrets, files: texts }),
    async handle({ body: { name, yaml, secrets, files }, actor }) {
      const imported = importDefinition(name, yaml, boards.all(), cores.all());
      const created = await definitions.create({ ...imported, config: { ...imported.config, secrets, files } }, actor);
      return { ...created, missing: missingFrom(designNamed(name)) };
    },
  });
}
