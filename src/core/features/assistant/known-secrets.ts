import { secretsOfDesign } from '@shared/assistant/describe-design';
import type { OpenWork } from '@shared/assistant/protocol';
import { Redactor, secretsNamedIn } from '@shared/assistant/redact';
import type { EntityDescription } from '@shared/entities/description';
import { deviceDefinition, type DeviceDefinition } from '@shared/entities/device-definition';
import type { Item } from '@shared/entities/entity';
import { hasSecrets, hiddenBy, maskSecrets } from '@shared/entities/secrets';
import type { Services } from '../../feature';
import type { Collection } from '../../store/collection';

const secretsOfDefinition = ({ config, yaml = '' }: DeviceDefinition) =>
  secretsOfDesign({
    parts: config?.components ?? [],
    yaml,
    secrets: config?.secrets ?? {},
    files: config?.files ?? {},
  });

/** By schema and then by record. Both are replaced, never changed, so each record is searched once. */
const searched = new WeakMap<EntityDescription, WeakMap<Item, string[]>>();

function secretsIn(collection: Collection): string[] {
  const { description } = collection;
  const isDefinition = description.name === deviceDefinition.name;
  if (!isDefinition && !hasSecrets(description.schema)) return [];
  const known = searched.get(description) ?? new WeakMap<Item, string[]>();
  searched.set(description, known);
  const search = (item: Item) =>
    isDefinition
      ? secretsOfDefinition(item as unknown as DeviceDefinition)
      : hiddenBy(maskSecrets(item, description.schema), item);
  return collection.all().flatMap((item) => known.get(item) ?? known.set(item, search(item)).get(item)!);
}

function storedSecrets({ store, settings }: Services): string[] {
  const inRecords = [...store.collections.values()].flatMap(secretsIn);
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
