import type { Configuration } from './configuration';

/** Stands where the version goes until the rest of the text is known. */
const VERSION_PLACEHOLDER = 'version-not-yet-known';
/** What firmware reports as its build when it was compiled outside Wirebench. */
export const NO_BUILD_ID = 'not-built-here';

export const VERSION_SUBSTITUTIONS = { config_version: VERSION_PLACEHOLDER, wirebench_build: NO_BUILD_ID };

/** The text sensor by which firmware with the native API tells its version and its build, parted by a space. */
export const FIRMWARE_SENSOR = { name: 'Wirebench firmware', objectId: 'wirebench_firmware' };
/** The one that carries what MQTT has on `health`. */
export const HEALTH_SENSOR = { name: 'Wirebench health', objectId: 'wirebench_health' };

/** Names one build of a configuration. Two builds share their version, so only this tells which of them runs. */
export function stampBuild(configuration: Configuration): { configuration: Configuration; buildId?: string } {
  const buildId = `b${crypto.randomUUID().replaceAll('-', '').slice(0, 11)}`;
  const { kept } = configuration;
  if (kept) return { configuration: { ...configuration, kept: { ...kept, build: buildId } }, buildId };
  const yaml = configuration.yaml.replace(`wirebench_build: ${NO_BUILD_ID}`, `wirebench_build: ${buildId}`);
  return { configuration: { ...configuration, yaml }, buildId: yaml === configuration.yaml ? undefined : buildId };
}

/** Works out the version of a configuration from all that goes into it, and writes it into the YAML. */
export function stampVersion(yaml: string, otherInputs: unknown): { yaml: string; version: string } {
  const version = `v${fingerprintOf(yaml + JSON.stringify(otherInputs))}`;
  return { yaml: yaml.replace(`config_version: ${VERSION_PLACEHOLDER}`, `config_version: ${version}`), version };
}

/** Two FNV-style lanes: it only tells texts apart, and the browser's own digests are asynchronous. */
export function fingerprintOf(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (low >>> 13), 0x85ebca6b);
  }
  const hex = (lane: number) => (lane >>> 0).toString(16).padStart(8, '0');
  return hex(low) + hex(high).slice(0, 3);
}
