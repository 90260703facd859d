import PQueue from 'p-queue';
import type { FlashReport } from '@shared/entities/flash';
import { passportEntity } from '@shared/entities/passport';
import type { FeatureContext } from '../../feature';
import type { Actor } from '../../store/record-source';

/** Keeps one passport for each board and one board for each device. */
export async function openPassports(context: FeatureContext, isSimulated: (mac: string) => boolean) {
  const passports = await context.collection(passportEntity);
  context.serve(passports);

  async function stamp({ mac, chip, device, simulated }: FlashReport, actor: Actor): Promise<string | undefined> {
    if (!mac) return undefined;
    const known = passports.get(mac);
    if (!device) {
      if (known) await passports.remove(mac, actor);
      return known && `It is no longer ${known.device}.`;
    }
    // Trying a device on a simulated board takes nothing from its real one.
    const others = passports
      .all()
      .filter((other) => other.device === device && other.mac !== mac && (!simulated || isSimulated(other.mac)))
      .map(({ id }) => id);
    const fields = { device, replaced: others };
    if (!known) await (chip && passports.create({ mac, chip, ...fields }, actor));
    else if (known.device !== device || others.length > 0) await passports.update(mac, fields, actor);
    if (others.length === 0) return undefined;
    await passports.removeMany(others, actor);
    return `This board takes the place of ${others.join(', ')} as ${device}. Switch that one off or erase it, or each will push the other off the broker.`;
  }

  const turns = new PQueue({ concurrency: 1 });
  return {
    /** For a board that was written or erased. Gives a warning, if another board or device lost its tie. */
    stampPassport: (report: FlashReport, actor: Actor) => turns.add(() => stamp(report, actor)),
    boardsOf: (name: string) => passports.all().flatMap(({ device, mac }) => (device === name ? mac : [])),
  };
}
