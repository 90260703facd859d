import { AppError } from '@shared/api/errors';
import { brokerAccountEntity } from '@shared/entities/broker-account';
import { newToken } from '../../auth/auth';
import { programOwner } from '../../broker/program-rules';
import type { FeatureContext } from '../../feature';
import { asFields } from '../../store/record-shape';
import type { Actor, WritableSource } from '../../store/record-source';
import type { DevicesFeature } from '../devices';
import { fitsHash, mosquittoHash } from './mosquitto-hash';

/** One that starts with a dash would be taken for an option on a command line. */
export const newPassword = () => newToken().replace(/^-/, '_');

export type BrokerAccounts = Awaited<ReturnType<typeof serveBrokerAccounts>>;

/** Sign-ins for other programs. A password is made here, and is in no answer but the one that made it. */
export async function serveBrokerAccounts(context: FeatureContext, { devices }: DevicesFeature) {
  const { broker } = context.services;
  const accounts = await context.collection(brokerAccountEntity, {
    check({ before, after }) {
      if (after && !before && devices.get(after.name))
        throw new AppError(409, 'duplicate_id', `A device signs in as ${after.name}. Choose another name.`);
    },
  });
  context.onDispose(
    broker.programs.fill({
      filtersOf: (name) => accounts.get(name),
      admits(name, password) {
        const hash = accounts.get(name)?.hash;
        return hash !== undefined && fitsHash(password, hash);
      },
    }),
  );
  context.onDispose(
    accounts.onChange(({ kind, item, before }) => {
      if (kind === 'delete' || before?.hash !== item.hash) broker.disconnectUser(programOwner(item.name));
    }),
  );

  async function withNewPassword<Saved>(save: (hash: string) => Promise<Saved>) {
    const password = newPassword();
    return { ...(await save(mosquittoHash(password))), password };
  }
  const create = (input: unknown, actor: Actor) =>
    withNewPassword((hash) => accounts.create({ ...asFields(input), hash }, actor));
  const renew = (name: string, actor: Actor) => withNewPassword((hash) => accounts.update(name, { hash }, actor));

  async function removeMany(names: readonly string[], actor: Actor) {
    await accounts.removeMany(names, actor);
    // A revoked password must not come back from the trash.
    await accounts.purge(accounts.trash().map(({ _deleted }) => _deleted!.key));
  }

  context.serve({
    entity: brokerAccountEntity,
    list: (query) => accounts.list(query),
    read: (name) => accounts.read(name),
    create,
    update(name, patch, actor) {
      const { hash: _hash, ...fields } = asFields(patch);
      return accounts.update(name, fields, actor);
    },
    remove: (name, actor) => removeMany([name], actor),
    removeMany,
  } satisfies WritableSource);
  context.route('POST broker-accounts/:id/password', ({ param, actor }) => renew(param('id'), actor));
  return { records: accounts, create, renew };
}
