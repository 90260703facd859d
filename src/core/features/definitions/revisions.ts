import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { Item } from '@shared/entities/entity';
import { notFound } from '@shared/api/errors';
import { omit, sameValue } from '@shared/values';
import type { FeatureContext } from '../../feature';
import type { Collection } from '../../store/collection';
import { STAMP_FIELDS } from '../../store/record-shape';

/** The saves kept for each definition. */
const KEPT = 50;

type Save = Item<{ user: string; definition: Item<DeviceDefinition> }>;

/** A linked definition shares its included files and secrets, so going back must leave those as they are. */
const ownPartOf = (definition: Item<DeviceDefinition>) =>
  definition.linked ? { ...definition, config: omit(definition.config!, ['files', 'secrets']) } : definition;

const editableIn = (definition: Item<DeviceDefinition>) => omit(definition, [...STAMP_FIELDS, 'linked']);

/** Keeps each save of a definition, to compare with and go back to. */
export async function keepRevisions(context: FeatureContext, definitions: Collection<DeviceDefinition>) {
  const { store, log } = context.services;
  const table = await store.table<Save>('definitionrevisions');
  // A definition that is deleted and made again under its name starts a history of its own.
  const keyOf = ({ id, created }: Item<DeviceDefinition>, revision: number) => `${id}@${created}@${revision}`;
  const savesOf = (rows: Iterable<Save>, { id, created }: Item<DeviceDefinition>) =>
    [...rows]
      .filter(({ definition }) => definition.id === id && definition.created === created)
      .sort((a, b) => b._revision - a._revision);
  const recordOf = (definition: Item<DeviceDefinition>, user: string) => ({
    id: keyOf(definition, definition._revision),
    created: definition._updated ?? definition.created,
    _revision: definition._revision,
    user,
    definition: ownPartOf(definition),
  });
  const isRecorded = (definition: Item<DeviceDefinition>, last?: Save) =>
    last?._revision === definition._revision ||
    (definition.linked && last && sameValue(editableIn(last.definition), editableIn(ownPartOf(definition))));

  let lastWrite: Promise<void> = Promise.resolve();
  context.onDispose(() => lastWrite);
  context.onDispose(
    definitions.onChange(({ kind, item, before, actor }) => {
      lastWrite = table
        .commit((draft) => {
          const kept = savesOf(draft.values(), item);
          // Old saves hold old passwords, which should not outlive the definition.
          if (kind === 'delete') return { drop: kept.map(({ id }) => id) };
          if (isRecorded(item, kept[0])) return {};
          const unrecorded = before && !isRecorded(before, kept[0]) ? [recordOf(before, 'system')] : [];
          return { put: [...unrecorded, recordOf(item, actor.user)], drop: kept.slice(KEPT - 1).map(({ id }) => id) };
        })
        .catch((err: unknown) => log.error({ err }, 'Could not keep a revision'));
    }),
  );

  async function historyOf(name: string) {
    await lastWrite;
    const current = definitions.require(name);
    const saves = savesOf(table.values(), current);
    return (isRecorded(current, saves[0]) ? saves : [recordOf(current, 'system'), ...saves]).slice(0, KEPT);
  }

  context.route('GET devicedefinitions/:name/revisions', async ({ param }) =>
    (await historyOf(param('name'))).map(({ _revision, created, user }) => ({
      revision: _revision,
      saved: created,
      user,
    })),
  );

  context.route('GET devicedefinitions/:name/revisions/:revision', async ({ param }) => {
    const found = (await historyOf(param('name'))).find(({ _revision }) => String(_revision) === param('revision'));
    if (!found) throw notFound(`There is no revision ${param('revision')}. The last ${KEPT} are kept.`);
    if (!found.definition.linked) return found.definition;
    const { files, secrets } = definitions.read(param('name')).config ?? {};
    return { ...found.definition, config: { ...found.definition.config!, files, secrets } };
  });
}
