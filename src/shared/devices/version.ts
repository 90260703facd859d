/** Stands where the version goes until the rest of the text is known. */
export const VERSION_PLACEHOLDER = 'version-not-yet-known';

/** Works out the version of a configuration from all that goes into it, and writes it into the YAML. */
export function stampVersion(yaml: string, otherInputs: unknown): { yaml: string; version: string } {
  const text = yaml + JSON.stringify(otherInputs);
  // Two FNV-style lanes: the version only tells builds apart, and the browser's own digests are asynchronous.
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (low >>> 13), 0x85ebca6b);
  }
  const hex = (lane: number) => (lane >>> 0).toString(16).padStart(8, '0');
  const version = `v${hex(low)}${hex(high).slice(0, 3)}`;
  return { yaml: yaml.replace(`config_version: ${VERSION_PLACEHOLDER}`, `config_version: ${version}`), version };
}
