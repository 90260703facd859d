import { deviceDefinition } from '@shared/entities/device-definition';
import { badRequest, notFound } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import type { Services } from '../../feature';
import type { Scope } from './tool';

export function sourceNamed({ sources }: Services, list: string) {
  const source = sources.get(list.toLowerCase());
  if (!source) throw notFound(`There is no list "${list}". There are: ${[...sources.keys()].join(', ')}`);
  return source;
}

/** The draft in the editor, unless another definition is named. `stored` is absent for the draft. */
export function designFor({ open, definitions }: Scope, name?: string) {
  const draft = open.definition && (!name || name === open.definition.name) ? open.definition : undefined;
  if (!draft && !name) throw badRequest('No definition is open in the editor, and none is named');
  const stored = draft ? undefined : definitions.definitions.require(name!);
  const definition = stored ?? validate(deviceDefinition.schema, draft);
  return { design: definitions.designFor(definition), definition, stored };
}
