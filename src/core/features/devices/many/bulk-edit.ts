import { memberFields } from '@shared/accounts/admin-fields';
import { AppError, valueOrProblem } from '@shared/api/errors';
import type { Device } from '@shared/entities/device';
import type { Fields } from '@shared/entities/entity';
import type { BulkEdit, BulkEditPreview, DeviceChanges, EditedDevice } from '@shared/devices/bulk-edit';
import { valueAt } from '@shared/records/search';
import { sameValue } from '@shared/values';
import type { FeatureContext } from '../../../feature';
import { pacer } from '../../../pacer';
import { sha256Of } from '../../../sha256';
import type { Actor } from '../../../store/record-source';
import type { DeviceParts } from '../parts';

const NOT_IN_FIRMWARE = ['location', 'tags', 'settings'];

/** An empty text, list or record is stored as no value, so that clearing what is clear changes nothing. */
const orNull = (value: unknown) =>
  value === '' || sameValue(value, []) || sameValue(value, {}) ? null : (value ?? null);

function patchFor(device: Device, changes: DeviceChanges, wanted: DeviceParts['wanted']): Fields {
  const { addTags, removeTags, settings, substitutions, ...plain } = changes;
  const patch: Fields = { ...plain };
  const { deviceDefinition = device.deviceDefinition } = plain;
  if (settings) patch.settings = wanted.changed({ ...device, deviceDefinition }, settings);
  if (addTags || removeTags) {
    const isRemoved = (tag: string) => removeTags?.some((other) => other.toLowerCase() === tag.toLowerCase());
    patch.tags = [...(device.tags ?? []).filter((tag) => !isRemoved(tag)), ...(addTags ?? [])];
  }
  if (substitutions) {
    const merged = Object.entries({ ...device.substitutions, ...substitutions });
    patch.substitutions = Object.fromEntries(merged.filter(([, value]) => value !== null));
  }
  return Object.fromEntries(Object.entries(patch).map(([field, value]) => [field, orNull(value)]));
}

const refusalOf = (name: string, { status, code, message }: AppError) =>
  new AppError(status, code, `${name}: ${message.replace(/\.$/, '')}. No device was changed.`);

/** Changes many devices in one write: all of them, or none. */
export function addBulkEditRoutes(context: FeatureContext, { devices, configurations, wanted }: DeviceParts): void {
  const versionOf = (device: Device) => valueOrProblem(() => configurations.generate(device).version).value;

  /** What bears on whether an edit changes its configuration. Its name, passwords and address go into that unchanged. */
  function likenessOf(device: Device) {
    const { name: _name, broker, otaPassword, staticAddress, wireguard, ...rest } = configurations.identityOf(device);
    return [device.deviceDefinition, broker.host, broker.port, !otaPassword, !staticAddress, !wireguard, rest];
  }

  /** A configuration is slow to generate, so devices that are alike share the answer in `known`. */
  function needsFirmware(before: Device, after: Device, known: Map<string, boolean>): boolean {
    const key = JSON.stringify(valueOrProblem(() => [before, after].map(likenessOf)));
    if (!known.has(key)) known.set(key, versionOf(before) !== versionOf(after));
    return known.get(key)!;
  }

  function describe(before: Device, patch: Fields, changes: DeviceChanges, known: Map<string, boolean>): EditedDevice {
    const after = devices.shape.stampUpdated(devices.shape.validFields(patch, before), before);
    const [from, to] = [devices.shape.masked(before), devices.shape.masked(after)];
    const changed = Object.keys(patch)
      .flatMap((field) =>
        field === 'substitutions' || field === 'settings'
          ? Object.keys(changes[field]!).map((key) => `${field}.${key}`)
          : field,
      )
      .filter((field) => !sameValue(orNull(valueAt(before, field)), orNull(valueAt(after, field))));
    return {
      name: before.name,
      values: changed.map((field) => ({ field, from: valueAt(from, field), to: valueAt(to, field) })),
      needsFirmware:
        changed.some((field) => !NOT_IN_FIRMWARE.includes(field.split('.')[0]!)) && needsFirmware(before, after, known),
    };
  }

  async function plan({ devices: names, changes: given }: BulkEdit, actor: Actor) {
    const isAdmin = context.services.auth.isAdmin(actor);
    const changes: DeviceChanges = isAdmin ? given : memberFields(devices.description.schema, given);
    const chosen = [...new Set(names)].map((name) => devices.require(name));
    const errors = new Map<number, AppError>();
    const patches = chosen.map((device, at) => {
      try {
        return patchFor(device, changes, wanted);
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        errors.set(at, error);
        return {};
      }
    });
    // The revision makes the store refuse a device that changes while the others are worked out.
    const rows = chosen.map(({ name, _revision }, at) => ({ ...patches[at], name, _revision }));
    const refused = await devices.saveMany(rows, actor, { overwrite: true, dryRun: true });
    for (const { index, error } of refused) errors.set(index, error);
    const edited: EditedDevice[] = [];
    const known = new Map<string, boolean>();
    const pause = pacer();
    for (const [at, device] of chosen.entries()) {
      const error = errors.get(at)?.message;
      edited.push(
        error
          ? { name: device.name, values: [], needsFirmware: false, error }
          : describe(device, patches[at]!, changes, known),
      );
      await pause();
    }
    const isTouched = ({ values, error }: EditedDevice) => values.length > 0 || error !== undefined;
    const touched = edited.filter(isTouched);
    const state = [changes, touched, chosen.map(({ uid, _revision }) => [uid, _revision])];
    const preview: BulkEditPreview = {
      devices: touched,
      unchanged: chosen.length - touched.length,
      fingerprint: sha256Of(JSON.stringify(state)).slice(0, 32),
    };
    const [first] = errors;
    const refusal = first && refusalOf(chosen[first[0]]!.name, first[1]);
    return { preview, refusal, rows: rows.filter((_, at) => isTouched(edited[at]!)) };
  }

  context.route('POST fleet/edit/preview', async ({ body, actor }) => (await plan(body, actor)).preview);
  context.route('POST fleet/edit', async ({ body, actor }) => {
    const { preview, refusal, rows } = await plan(body, actor);
    if (body.fingerprint !== undefined && body.fingerprint !== preview.fingerprint) {
      const message = 'Some of these devices have changed since the preview. Nothing was changed. Check it again.';
      throw new AppError(409, 'conflict', message, { details: preview });
    }
    if (refusal) throw refusal;
    const [refused] = await devices.saveMany(rows, actor, { overwrite: true });
    if (refused) throw refusalOf(rows[refused.index]!.name, refused.error);
    return preview;
  });
}
