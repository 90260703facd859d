import { AppError, badRequest } from '@shared/api/errors';
import { firmwareLabel } from '@shared/entities/firmware';
import type { FlashRecord } from '@shared/entities/flash';
import { lastCrashIn, type CrashFrame } from '@shared/firmware/crash';
import type { FeatureContext } from '../../feature';
import type { DevicesFeature } from '../devices';
import { BOARD_FILE, PROJECT_FILE, type Esphome } from '../esphome';
import type { FirmwareFeature } from '../firmware';
import type { Simulations } from '../simulations';

interface Dependencies {
  devices: DevicesFeature;
  esphome: Esphome;
  firmware: FirmwareFeature;
  simulations: Simulations;
  flashes(): FlashRecord[];
}

/** Without the folders of the computer that built it. A lambda is at its line of the device's YAML. */
function shortened(frame: CrashFrame): CrashFrame {
  const levels = frame.file?.split(/[/\\]/) ?? [];
  const isYaml = [BOARD_FILE, PROJECT_FILE].includes(levels.at(-1)!);
  return frame.file ? { ...frame, file: isYaml ? 'YAML' : levels.slice(-2).join('/') } : frame;
}

/** Decodes a crash with the ELF of the firmware that ran, which the crash itself, the flash log or the device tells. */
export function addCrashRoute(
  context: FeatureContext,
  { devices, esphome, firmware, simulations, flashes }: Dependencies,
) {
  const { records, elfs } = firmware.library;
  context.route('POST crashes/decode', async ({ body: { log, device, simulated, port, at, firmware: chosen } }) => {
    const crash = lastCrashIn(log.split(/\r?\n/));
    if (!crash) throw badRequest('There is no backtrace in this log.');
    const decode = async (elf: string) => (await esphome.framesOf(elf, crash.addresses)).map(shortened);
    const twin = device && simulated && simulations.deviceTwins.get(device);
    if (twin) return { firmware: `the twin of ${device}`, frames: await decode(twin.programs.running) };

    const written = flashes().filter(
      (each) => each.result === 'written' && (device ? each.device === device : each.port === port),
    );
    const then = written.findLast(({ created }) => Date.parse(created) <= (at ?? Infinity));
    const running =
      device && then === written.at(-1)
        ? devices.deployments.runningBuildOf(devices.devices.require(device))
        : undefined;
    const build = chosen
      ? records.require(chosen)
      : crash.elf
        ? records.all().find(({ elf }) => elf?.startsWith(crash.elf!))
        : (running ?? records.get(then?.firmware ?? ''));
    if (!build || simulated) {
      const cause = crash.elf
        ? `No build in the library has the ELF ${crash.elf}.`
        : 'It is not known which firmware crashed.';
      throw new AppError(409, 'unknown_firmware', cause);
    }
    return { firmware: firmwareLabel(build), frames: await elfs.withFile(build, decode) };
  });
}
