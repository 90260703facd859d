import type { Device } from '@shared/entities/device';
import type { Firmware } from '@shared/entities/firmware';
import type { Actor } from '../../store/record-source';
import type { DevicesFeature, Stamping } from '../devices';
import type { Library } from './library';
import { stampImage, withBuildId } from './stamp-image';

/** Makes devices' firmware from images, with no ESPHome. */
export class StampedBuilds {
  constructor(
    private readonly devices: DevicesFeature,
    private readonly library: Library,
  ) {}

  async intactImage(device: Device, stamping: Stamping): Promise<Firmware | undefined> {
    const image = this.devices.deployments.imageOf(device, stamping);
    return image && (await this.library.isIntact(image)) ? image : undefined;
  }

  /** An ordinary record of that device, so that flashing, updates and the flash log need not know of stamps. */
  async stamp(device: Device, stamping: Stamping, image: Firmware, actor: Actor): Promise<Firmware> {
    const { library } = this;
    const { name } = device;
    const stamp = withBuildId(stamping.stamp, image.id);
    const { version: configurationVersion, build: buildId } = stamp.texts;
    const { yaml } = this.devices.deployments.issue(device, stamp.fallback);
    const same = library.records.all().findLast((each) => each.buildId === buildId && each.device === name);
    if (same && (await library.isIntact(same))) return same;

    const { chipFamily, parts } = image.builds[0]!;
    const stamped = async (hash: string) => stampImage(await library.files.get(hash, image.name), stamp);
    const [factory, ota] = [await stamped(parts[0]!.sha256), await stamped(image.attachments!.ota)];
    const attachments = {
      ota: await library.files.put(ota),
      yaml: await library.files.put(yaml),
      log: image.attachments!.log,
    };
    const stampedFrom = image.configurationVersion;
    return library.add(
      {
        name,
        version: image.version,
        source: 'build',
        device: name,
        configurationVersion,
        buildId,
        stampedFrom,
        elf: image.elf,
        attachments,
      },
      [{ chipFamily, parts: [{ name: `${name}.factory.bin`, offset: 0, bytes: factory }] }],
      actor,
    );
  }
}
