import { isDeepStrictEqual } from 'node:util';
import type { Design } from '@shared/devices/design';
import { editedSource } from '@shared/devices/import/export';
import { configAfterReading, partsAfterReading } from '@shared/devices/import/importing';
import { freeName, nameOf, slugOf, type Part } from '@shared/devices/part';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import { invalidFields } from '@shared/api/errors';

/** A definition as it is stored: each part with a name of its own, and an imported file in step with its parts. */
export function derivedFields(
  fields: DeviceDefinition,
  design: Design,
  previous?: DeviceDefinition,
): Partial<DeviceDefinition> {
  if (!fields.config) return {};
  const parts = distinctlyNamed(design.parts);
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

function distinctlyNamed(parts: Part[]): Part[] {
  const taken = parts.filter(({ name }) => name !== undefined);
  return parts.map((part, index) => {
    if (part.name === undefined) {
      const name = freeName(part.type, part.type, taken);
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
