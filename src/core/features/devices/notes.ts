import { deviceNoteEntity } from '@shared/entities/device-note';
import type { Fields } from '@shared/entities/entity';
import { AppError, invalidFields } from '@shared/api/errors';
import { omit } from '@shared/values';
import type { FeatureContext } from '../../feature';
import { asFields } from '../../store/record-shape';
import type { Actor } from '../../store/record-source';
import type { DeviceParts } from './parts';

/** Devices' logbooks. Like history, a note outlasts its device, and follows a rename. */
export async function serveNotes(context: FeatureContext, devices: DeviceParts['devices']) {
  const notes = await context.collection(deviceNoteEntity);
  /** A note keeps its author's name, so only they and admins may change it. */
  function own(id: string, actor: Actor): string {
    if (notes.require(id).user === actor.user || context.services.auth.isAdmin(actor)) return id;
    throw new AppError(403, 'forbidden', 'Only its author or an admin may change a note.');
  }
  const source = {
    entity: notes.entity,
    list: notes.list.bind(notes),
    read: notes.read.bind(notes),
    remove: async (id: string, actor: Actor) => notes.remove(own(id, actor), actor),
    update: async (id: string, patch: unknown, actor: Actor) =>
      notes.update(own(id, actor), omit(asFields(patch), ['user']), actor),
    async create(input: unknown, actor: Actor) {
      const fields: Fields = { ...asFields(input), user: actor.user };
      const { device } = notes.shape.validFields(fields);
      if (!devices.get(device)) throw invalidFields({ device: [`There is no device "${device}"`] });
      return notes.create(fields, actor);
    },
  };
  context.serve(source);
  return source;
}
