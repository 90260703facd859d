import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { Item } from '@shared/entities/entity';
import { notFound } from '@shared/api/errors';
import type { FeatureContext } from '../../feature';
import type { Collection } from '../../store/collection';

/** The saves kept for each definition. */
const KEPT = 50;

/** Keeps each save of a definition, to compare with and go back to. */
export async function keepRevisions(context: FeatureContext, definitions: Collection<DeviceDefinition>) {
  const { store, log } = context.services;
  const table = await store.table<Item<{ user: string; definition: Item<DeviceDefinition> }>>('definitionrevisions');
  // A definition that is deleted and made again under its name starts a history of its own.
  const keyOf = ({ id, created }: Item<DeviceDefinition>, revision: number) => `${id}@${created}@${revision}`;
  const recordOf = (definition: Item<DeviceDefinition>, user: string) => ({
    id: keyOf(definition, definition._revision),
    created: definition._updated ?? definition.created,
    _revision: definition._revision,
    user,
    definition,
  });

  let lastWrite: Promise<void> = Promise.resolve();
  context.onDispose(() => lastWrite);
  context.onDispose(
    definitions.onChange(({ kind, item, before, actor }) => {
      lastWrite = table
        .commit((draft) => {
          const kept = Array.from({ length: KEPT + 1 }, (_, back) => keyOf(item, item._revision - back)).filter((key) =>
            draft.get(key),
          );
          // Old saves hold old passwords, which should not outlive the definition.
          if (kind === 'delete') return { drop: kept };
          const unrecorded = before && !draft.get(keyOf(before, before._revision)) ? [recordOf(before, 'system')] : [];
          return { put: [...unrecorded, recordOf(item, actor.user)], drop: kept.slice(KEPT - 1) };
        })
        .catch((err: unknown) => log.error({ err }, 'Could not keep a revision'));
    }),
  );

  async function historyOf(name: string) {
    await lastWrite;
    const current = definitions.require(name);
    const earlier = Array.from(
      { length: KEPT - 1 },
      (_, back) => table.get(keyOf(current, current._revision - back - 1)) ?? [],
    );
    return [table.get(keyOf(current, current._revision)) ?? recordOf(current, 'system'), ...earlier.flat()];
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
    return found.definition;
  });
}
