import { secretsOfDesign } from '@shared/assistant/describe-design';
import type { OpenWork } from '@shared/assistant/protocol';
import { hiddenBy, Redactor, secretsNamedIn } from '@shared/assistant/redact';
import { deviceDefinition, type DeviceDefinition } from '@shared/entities/device-definition';
import { hasSecrets, maskSecrets } from '@shared/entities/secrets';
import type { Services } from '../../feature';

const secretsOfDefinition = ({ config, yaml = '' }: DeviceDefinition) =>
  secretsOfDesign({
    parts: config?.components ?? [],
    yaml,
    secrets: config?.secrets ?? {},
    files: config?.files ?? {},
  });

/** Records are replaced, never changed, so a long YAML file is searched once. */
const ofDefinitions = new WeakMap<object, string[]>();

function storedSecrets({ store, settings }: Services): string[] {
  const inRecords = [...store.collections.values()].flatMap((collection) => {
    const { name, schema } = collection.description;
    if (name === deviceDefinition.name) {
      return collection.all().flatMap((item) => {
        if (!ofDefinitions.has(item)) ofDefinitions.set(item, secretsOfDefinition(item as unknown as DeviceDefinition));
        return ofDefinitions.get(item)!;
      });
    }
    return hasSecrets(schema) ? collection.all().flatMap((item) => hiddenBy(maskSecrets(item, schema), item)) : [];
  });
  const inSettings = [...settings.sections.values()].flatMap((each) => hiddenBy(each.view().values, each.get()));
  return [...inRecords, ...inSettings];
}

/** Knows every secret of the data folder and of the unsaved work, so it finds them where no name gives them away. */
export function redactorFor(services: Services, { definition, file }: OpenWork, others: (string | undefined)[]) {
  const draft = definition && deviceDefinition.schema.safeParse(definition).data;
  return new Redactor([
    ...storedSecrets(services),
    ...(draft ? secretsOfDefinition(draft) : []),
    ...(file ? secretsNamedIn(file.text, file.path) : []),
    ...others.flatMap((secret) => secret ?? []),
  ]);
}
