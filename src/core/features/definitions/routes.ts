import { catalogue } from '@shared/devices/catalogue';
import { checkDesign } from '@shared/devices/checks/check-design';
import { describeComponent } from '@shared/devices/describe-component';
import { preview, subsystemsOf } from '@shared/devices/generate';
import { importDefinition } from '@shared/devices/import/importing';
import { mayRunForeignCode, missingFrom } from '@shared/devices/import/needs';
import { nameOf } from '@shared/devices/part';
import type { FeatureContext } from '../../feature';
import type { Verdicts } from './esphome-verdicts';
import type { Library } from './library';

export function addRoutes(context: FeatureContext, library: Library, verdicts: Verdicts): void {
  const { cores, boards, definitions, checks, coreOf, designFor, designNamed } = library;

  context.route('GET devicecomponents', () => {
    const items = catalogue.map(describeComponent);
    return { items, total: items.length, itemsPerPage: items.length, page: 0, pages: 1 };
  });

  context.route('GET deviceboards/:name/sdks', ({ param }) => coreOf(param('name')).sdks);

  context.route('GET devicedefinitions/:name/yaml', ({ param }) => {
    const { yaml, secrets } = preview(designNamed(param('name')), context.services.broker.boardAddress);
    return { yaml, secrets };
  });

  context.route('GET devicedefinitions/:name/subsystems', ({ param }) => subsystemsOf(designNamed(param('name'))));

  context.route('GET devicedefinitions/:name/problems', ({ param }) => {
    const design = designNamed(param('name'));
    return checkDesign(design).map(({ rule, severity, message, part, param: parameter, acknowledged = false }) => ({
      rule,
      severity,
      message,
      acknowledged,
      param: parameter,
      part: part === undefined ? undefined : nameOf(design.parts[part]!),
    }));
  });

  context.route('GET studio/broker', () => context.services.broker.boardAddress);

  context.route('POST studio/check', ({ body }) => verdicts.check(designFor(body)));

  context.route('POST devicedefinitions/:name/check', async ({ param }) => {
    const design = designNamed(param('name'));
    if (!mayRunForeignCode(design)) await verdicts.check(design);
    const definition = definitions.require(param('name'));
    return { errors: checks.errors(definition), checkedByEsphome: checks.checkedByEsphome(definition) };
  });

  context.route('POST imports/esphome', async ({ body: { name, yaml, secrets, files }, actor }) => {
    const imported = importDefinition(name, yaml, boards.all(), cores.all());
    const created = await definitions.create({ ...imported, config: { ...imported.config, secrets, files } }, actor);
    return { ...created, missing: missingFrom(designNamed(name)) };
  });
}
