import { badRequest } from '../../api/errors';
import { assemble } from '../assemble';
import type { Configuration, DeviceIdentity } from '../configuration';
import type { Design } from '../design';
import { networkOf } from '../network';
import type { Params } from '../part';
import { FIRMWARE_SENSOR, HEALTH_SENSOR, NO_BUILD_ID, VERSION_SUBSTITUTIONS } from '../version';
import { isRecord } from '../yaml/reading';
import { withTopicsUnder } from './device-copy';
import { editedSource, withAssembled } from './export';
import { Places, type Files } from './places';

/** Boards were running the file before Wirebench came, and other programs know them by its name, keys and topics. */
export const keepsIdentity = ({ imported }: Pick<Design, 'imported'>) => imported?.keepsIdentity === true;

/** Such a file with the design's edits and added parts, and nothing else of Wirebench's. */
export function keptYaml(design: Design, { broker }: Pick<DeviceIdentity, 'broker'>) {
  const files = { yaml: editedSource(design), files: design.files };
  if (design.parts.every(({ origin }) => origin)) return { ...files, secrets: {} };
  const { name = design.name, prefix } = networkOf(design, new Places(files));
  // The secrets file is shared with other configurations.
  const secretPrefix = name.replace(/\W/g, '_');
  const { assembly } = assemble(design, { name, broker, secretPrefix, substitutions: {}, modes: [] }, prefix);
  if (isRecord(assembly.sections.mqtt)) delete assembly.sections.mqtt.on_connect;
  if (Object.keys(VERSION_SUBSTITUTIONS).some((each) => JSON.stringify(assembly.sections).includes(`\${${each}}`)))
    throw badRequest(
      'Keep-alives need firmware that Wirebench has named. Remove that part, or duplicate the definition.',
    );
  return { ...withAssembled(files, assembly), secrets: assembly.secrets };
}

/** What a build adds to any configuration, so that its firmware tells its health, and to such a one also its version. */
export function reportSections({ kept, version }: Configuration): Params {
  const sensors = { firmware_sensor: FIRMWARE_SENSOR.name, health_sensor: HEALTH_SENSOR.name };
  return { wirebench_report: kept ? { version, build: kept.build ?? NO_BUILD_ID, ...sensors } : {} };
}

/** The twin of such a board speaks MQTT under the device's name whatever the board does. It is told the broker when it starts. */
export function asTwin(configuration: Configuration): { files: Files; sections: Params } {
  const { kept, yaml, files } = configuration;
  if (!kept) return { files: { yaml, files }, sections: reportSections(configuration) };
  const network = networkOf({ parts: [], secrets: {} }, new Places(configuration));
  const mqtt = { broker: 'localhost', topic_prefix: kept.device, discovery: false, reboot_timeout: '0s' };
  return {
    files: withTopicsUnder(kept.device, { yaml, files }, network),
    sections: {
      ...reportSections(configuration),
      esphome: { name: kept.device, name_add_mac_suffix: false },
      mqtt,
      api: network.hasApi ? { reboot_timeout: '0s' } : undefined,
    },
  };
}
