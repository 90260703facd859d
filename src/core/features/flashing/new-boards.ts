import PQueue from 'p-queue';
import { AppError, badRequest } from '@shared/api/errors';
import type { Device } from '@shared/entities/device';
import type { FlashRecord } from '@shared/entities/flash';
import { nextName } from '@shared/flasher/board-naming';
import { requireAccess } from '../../auth/auth';
import type { FeatureContext } from '../../feature';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';

interface Parts {
  definitions: Definitions;
  devices: DevicesFeature;
  jobs: Jobs;
  flashLog: { all(): FlashRecord[] };
}

/** Gives a board on the bench its device: a new one, or one that is still waiting for a board. */
export function addNewBoardRoute(
  context: FeatureContext,
  { definitions, devices: fleet, jobs, flashLog }: Parts,
): void {
  const { devices } = fleet;
  const { store } = context.services;
  /** The board that each name was last given to. Its flash tells the core only a moment later. */
  const givenTo = new Map<string, string>();
  // Boards that are plugged in together must not be given one number.
  const turns = new PQueue({ concurrency: 1 });

  function whyTaken({ name }: Device, mac: string): string | undefined {
    const flashing = jobs.running().flatMap(({ job }) => (job.kind === 'flash' && job.data.mac !== mac ? job : []));
    if (flashing.some(({ device, data }) => device === name || (data.mac && data.mac === givenTo.get(name))))
      return `Another board is being flashed as ${name}.`;
    const passports = store.collections.get('passports')!.all();
    const passport = passports.find(({ device }) => device === name);
    if (passport) return passport.id === mac ? undefined : `${name} already has the board ${passport.id}.`;
    return fleet.boardStateOf(name).lastSeen ? `${name} already has a board, which has been online.` : undefined;
  }

  /** The device that this board was to become before a flash of this batch failed. */
  function lastTry(mac: string, definition: string, batch?: string): Device | undefined {
    const flash = flashLog.all().findLast((each) => each.mac === mac && each.device);
    const device =
      flash && flash.batch === batch && flash.result !== 'written' ? devices.get(flash.device!) : undefined;
    return device?.deviceDefinition === definition && !whyTaken(device, mac) ? device : undefined;
  }

  context.route(
    'POST flashes/new-board',
    ({ body: { mac, chip, batch, name: typed, pattern, ...template }, actor, user }) =>
      turns.add(async () => {
        if (!typed && !pattern) throw badRequest('Give a name or a pattern.');
        const known = typed ? devices.get(typed) : lastTry(mac, template.deviceDefinition, batch);
        const taken = known && whyTaken(known, mac);
        if (taken) throw new AppError(409, 'name_taken', `${taken} Choose another name.`);
        const definition = known?.deviceDefinition ?? template.deviceDefinition;
        const wanted = definitions.designNamed(definition).chip.family;
        if (wanted !== chip)
          throw new AppError(409, 'wrong_chip', `This board is an ${chip}, and ${definition} is for an ${wanted}.`);
        const name =
          known?.name ??
          typed ??
          nextName(
            pattern!,
            [...devices.all(), ...devices.trash()].map(({ id }) => id),
          );
        if (!known) {
          requireAccess('editDevices', user);
          await devices.create({ ...template, name }, actor);
        }
        for (const [other, board] of givenTo) if (board === mac) givenTo.delete(other);
        givenTo.set(name, mac);
        return { device: name, created: !known };
      }),
  );
}
