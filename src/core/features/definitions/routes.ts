import { checkDesign } from '@shared/definitions/checks/check-design';
import { preview } from '@shared/definitions/generate';
import { importDefinition } from '@shared/definitions/import/importing';
import { mayRunForeignCode, missingFrom } from '@shared/definitions/import/needs';
import { nameOf } from '@shared/definitions/part';
import { previewIdentity } from '@shared/definitions/assemble';
import { Places } from '@shared/definitions/import/places';
import { networkOf } from '@shared/definitions/network';
import { wiringOf } from '@shared/definitions/wiring-sheet';
import { secretsOfDesign } from '@shared/secrets/design-secrets';
import { isSecretKey } from '@shared/secrets/secret-names';
import { substitutionsIn } from '@shared/definitions/substitutions';
import { DEFAULT_SUBSTITUTIONS } from '@shared/entities/device';
import type { ProfileView } from '@shared/profile/profile';
import type { FeatureContext } from '../../feature';
import type { Verdicts } from './esphome-verdicts';
import type { Library } from './library';
import type { Profiles } from './profiles';

export function addDefinitionRoutes(
  context: FeatureContext,
  library: Library,
  verdicts: Verdicts,
  profiles: Profiles,
): void {
  const { cores, boards, definitions, checks, coreOf, designFor, designNamed } = library;

  context.route('GET deviceboards/:name/sdks', ({ param }) => coreOf(param('name')).sdks);

  context.route('GET devicedefinitions/:name/yaml', ({ param }) => {
    const { yaml, secrets } = preview(designNamed(param('name')), context.services.broker.boardAddress);
    return { yaml, secrets };
  });

  context.route('GET devicedefinitions/:name/subsystems', async ({ param }) => {
    const name = param('name');
    await profiles.resolved(name);
    return profiles.subsystemsOf(name, previewIdentity(name).name);
  });

  context.route('GET devicedefinitions/:name/wiring', ({ param }) => wiringOf(designNamed(param('name'))));

  async function profileOf(name: string): Promise<ProfileView> {
    const status = await profiles.resolved(name);
    const design = profiles.designOf(name);
    const { name: hostname, prefix, broker } = networkOf(design, new Places(design));
    return { ...status, esphome: design.profile?.esphome, name: hostname, prefix, broker };
  }
  context.route('GET devicedefinitions/:name/profile', ({ param }) => profileOf(param('name')));
  context.route('POST devicedefinitions/:name/profile', async ({ param, actor }) => {
    await profiles.agree(param('name'));
    context.services.events.record(`devicedefinitions/resolve/${param('name')}`, actor);
    return profileOf(param('name'));
  });

  context.route('GET devicedefinitions/:name/substitutions', ({ param }) => {
    const design = designNamed(param('name'));
    const { names, declared } = substitutionsIn(design);
    const secrets = secretsOfDesign(design);
    const own = declared.flatMap(([name, value]) =>
      typeof value === 'object' || isSecretKey(name) || secrets.includes(String(value))
        ? []
        : { name, value: String(value) },
    );
    return {
      builtIn: [...Object.keys(DEFAULT_SUBSTITUTIONS), 'modes'].filter((name) => names.has(name)),
      own: own.filter(({ name }) => !Object.hasOwn(DEFAULT_SUBSTITUTIONS, name)),
    };
  });

  context.route('GET devicedefinitions/:name/problems', ({ param }) => {
    const design = profiles.designOf(param('name'));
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
    if (definitions.require(param('name')).linked) await profiles.resolved(param('name'));
    else if (!mayRunForeignCode(design)) await verdicts.check(design);
    const definition = definitions.require(param('name'));
    return { errors: checks.errors(definition), checkedByEsphome: checks.checkedByEsphome(definition) };
  });

  context.route('POST imports/esphome', async ({ body: { name, yaml, secrets, files }, actor }) => {
    const imported = importDefinition(name, yaml, boards.all(), cores.all(), { files });
    const created = await definitions.create({ ...imported, config: { ...imported.config, secrets, files } }, actor);
    return { ...created, missing: missingFrom(designNamed(name)) };
  });
}
