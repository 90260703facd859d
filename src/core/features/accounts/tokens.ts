import { tokenEntity, type ApiToken } from '@shared/entities/token';
import { digestOf, newToken } from '../../auth/auth';
import type { FeatureContext } from '../../feature';
import { asFields } from '../../store/record-shape';
import { readOnly, type Actor, type WritableSource } from '../../store/record-source';

const PREFIX = 'wb_';

const holderOf = (token?: ApiToken) => token && { username: `token:${token.id}`, type: token.group };

/** Long-lived tokens for scripts. Each acts as a member of one group until it is deleted. */
export async function serveTokens(context: FeatureContext): Promise<void> {
  const { auth } = context.services;
  const tokens = await context.collection(tokenEntity);
  context.onDispose(tokens.onChange(({ kind }) => kind !== 'create' && auth.announceAccessChange([])));
  context.onDispose(
    auth.addTokenSource({
      holderOf(token) {
        const digest = token.startsWith(PREFIX) && digestOf(token);
        return digest ? holderOf(tokens.all().find((each) => each.digest === digest)) : undefined;
      },
      named: (username) =>
        tokens
          .all()
          .map(holderOf)
          .find((holder) => holder?.username === username),
    }),
  );

  async function removeMany(ids: readonly string[], actor: Actor) {
    await tokens.removeMany(ids, actor);
    // A revoked token must not come back from the trash.
    await tokens.purge(tokens.trash().map(({ _deleted }) => _deleted!.key));
  }

  context.serve({
    ...readOnly(tokens),
    async create(input, actor) {
      const token = PREFIX + newToken();
      return {
        ...(await tokens.create({ ...asFields(input), createdBy: actor.user, digest: digestOf(token) }, actor)),
        token,
      };
    },
    update: (id, patch, actor) => tokens.update(id, patch, actor),
    remove: (id, actor) => removeMany([id], actor),
    removeMany,
  } satisfies WritableSource);
}
