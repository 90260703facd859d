import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Design } from '@shared/definitions/design';
import { editedSource } from '@shared/definitions/import/export';
import { configAfterReading, partsAfterReading } from '@shared/definitions/import/importing';
import { keptYaml } from '@shared/definitions/import/kept-identity';
import type { DeviceIdentity } from '@shared/definitions/configuration';
import { freeName, nameOf, slugOf, type Part } from '@shared/definitions/part';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import { invalidFields } from '@shared/api/errors';
import { findOwnComponent } from '@shared/definitions/catalogue';
import { refusalsOf } from '@shared/definitions/checks/esphome-checks';
import { defaultNameOf, withPartCompleted } from '@shared/definitions/esphome/completing';

/**
 * A definition as it is stored: each part complete and with a name of its own, and an imported file in step with its
 * parts. One that `isAsStored` was saved before, perhaps with another version of ESPHome, and is not judged again.
 */
export function derivedFields(
  fields: DeviceDefinition,
  design: Design,
  previous?: DeviceDefinition,
  isAsStored = false,
): Partial<DeviceDefinition> {
  if (!fields.config) return {};
  if (!isAsStored) refuseFaults(design, previous);
  const parts = completed(
    { ...design, parts: distinctlyNamed(design.parts) },
    isAsStored ? design.parts : (previous?.config?.components ?? []),
  );
  if (!design.imported)
    return { config: { ...fields.config, components: parts.map(({ origin: _origin, ...part }) => part) } };

  const isOnlyTextNew =
    previous &&
    previous.yaml !== fields.yaml &&
    isDeepStrictEqual(previous.config?.components, fields.config.components);
  const yaml = editedSource({
    ...design,
    parts: isOnlyTextNew ? partsAfterReading(design.yaml, design.chip, parts) : parts,
  });
  return { yaml, config: { ...fields.config, ...configAfterReading({ ...design, parts }, yaml) } };
}

/** A file that keeps its identity is built as it is, so a part that was drawn is written into it. */
export function withPartsWritten(
  fields: DeviceDefinition,
  design: Design,
  broker: Omit<DeviceIdentity['broker'], 'password'>,
): DeviceDefinition {
  const asItIs = 'Its boards run its file as it is. Duplicate the definition to have this';
  if (fields.sharedImage) throw invalidFields({ sharedImage: [asItIs] });
  if (fields.settings?.length) throw invalidFields({ settings: [asItIs] });
  if (design.parts.every(({ origin }) => origin)) return fields;
  const { yaml, files, secrets } = keptYaml(design, {
    broker: { ...broker, password: randomBytes(16).toString('hex') },
  });
  // Each keeps its place on the canvas.
  const parts = design.parts.map((part) => ({ origin: 'drawn', ...part }));
  const read = configAfterReading({ ...design, parts }, yaml);
  return { ...fields, yaml, config: { ...read, files, secrets: { ...secrets, ...design.secrets } } };
}

const isAmong = (parts: Part[], { type, params }: Part) =>
  parts.some((part) => part.type === type && isDeepStrictEqual(part.params, params));

/** A part that the editor has placed is as its user wants it. */
const completed = (design: Design, earlier: Part[]) =>
  withPartCompleted(
    design,
    ...design.parts.flatMap((part, index) => (part.position || part.origin || isAmong(earlier, part) ? [] : index)),
  );

function refuseFaults(design: Design, previous?: DeviceDefinition): void {
  const faults = design.parts.flatMap((part, index) =>
    isAmong(previous?.config?.components ?? [], part)
      ? []
      : refusalsOf(design, part).map(({ path, message }) => [
          ['config.components', index, ...path].join('.'),
          [message],
        ]),
  );
  if (faults.length > 0) throw invalidFields(Object.fromEntries(faults));
}

function distinctlyNamed(parts: Part[]): Part[] {
  const taken = parts.filter(({ name }) => name !== undefined);
  return parts.map((part, index) => {
    if (part.name === undefined) {
      const name = freeName(findOwnComponent(part.type) ? part.type : defaultNameOf(part.type), part.type, taken);
      taken.push(name === part.type ? part : { ...part, name });
      return taken.at(-1)!;
    }
    const first = taken.find((other) => slugOf(other) === slugOf(part))!;
    if (first === part) return part;
    throw invalidFields({
      [`config.components.${index}.name`]: [`Its topics would be those of "${nameOf(first)}". Give it another name`],
    });
  });
}
