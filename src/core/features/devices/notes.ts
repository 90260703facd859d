import { deviceNoteEntity } from '@shared/entities/device-note';
import type { Fields } from '@shared/entities/entity';
import { invalidFields } from '@shared/api/errors';
import type { FeatureContext } from '../../feature';
import { asFields, omit } from '../../store/record-shape';
import type { Actor } from '../../store/record-source';
import type { DeviceParts } from './parts';

/** Devices' logbooks. Like history, a note outlasts its device, and follows a rename. */
export async function serveNotes(context: FeatureContext, devices: DeviceParts['devices']) {
  const notes = await context.collection(deviceNoteEntity);
  const source = {
    entity: notes.entity,
    list: notes.list.bind(notes),
    read: notes.read.bind(notes),
    remove: notes.remove.bind(notes),
    update: (id: string, patch: unknown, actor: Actor) => notes.update(id, omit(asFields(patch), ['user']), actor),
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
