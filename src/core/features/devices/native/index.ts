import { AppError, invalidFields } from '@shared/api/errors';
import { isAdopted, type Device, type DeviceFields } from '@shared/entities/device';
import type { FeatureContext } from '../../../feature';
import type { Collection } from '../../../store/collection';
import type { Definitions } from '../../definitions';
import type { Mirrors, MqttLink } from '../../links';
import type { Deployments } from '../deployment/deployments';
import type { BoardsList } from '../layouts';
import type { Observations } from '../fleet/observations';
import { Adoption } from './adoption';
import { NativeLinks } from './native-links';
import { NativePlans } from './native-plans';
import { NativeRecords, type NativeRecord } from './native-records';

export type { HostnameMatch } from './adoption';
export type Native = ReturnType<typeof nativeDevices>;

interface Dependencies {
  devices: Collection<DeviceFields>;
  definitions: Definitions;
  mirrors: Mirrors;
  link: MqttLink;
  observations: Observations;
  deployments: Deployments;
  onNews(name: string): void;
}

export const openNativeTables = async ({ services: { store } }: FeatureContext) => ({
  records: await store.table<NativeRecord>('fleet.native'),
  fromKits: await store.table<{ id: string }>('fleet.from-kits'),
});

/** Devices that are reached over ESPHome's native API. Nothing connects before `start`. */
export function nativeDevices(
  context: FeatureContext,
  tables: Awaited<ReturnType<typeof openNativeTables>>,
  others: Dependencies,
) {
  const { devices, definitions, observations } = others;
  const records = new NativeRecords(tables.records, context.services.log);
  const plans = new NativePlans(definitions, records, tables.fromKits);
  const links = new NativeLinks(context.services, { ...others, plans, records });
  const adoption = new Adoption(devices, definitions, observations, { links, plans, records });

  context.route('POST fleet/adopt', ({ body, actor }) => adoption.adopt(body, actor));
  context.route('POST devices/:id/native-link', async ({ param, body, actor }) => {
    const { address, key, allowAddress, acceptMac } = body;
    let device = devices.require(param('id'));
    const { problem } = links.viewOf(device) ?? {};
    if ((allowAddress && allowAddress !== problem?.address) || (acceptMac && acceptMac !== problem?.mac))
      throw new AppError(409, 'conflict', `The link of ${device.name} has changed since. Look at it again.`);
    if (address === null && isAdopted(device))
      throw invalidFields({ address: ['It has no file that could give one. Delete the device instead'] });
    const patch = { ...(address !== undefined && { apiAddress: address }), ...(key !== undefined && { apiKey: key }) };
    if (Object.keys(patch).length > 0) await devices.update(device.name, patch, actor);
    device = devices.require(device.name);
    if (allowAddress && !device.apiAddress) await plans.trust(device);
    const saved = records.change(device, {
      ...((address ?? allowAddress) && { allowed: address ?? allowAddress }),
      // An admin's word replaces what last worked.
      ...((key !== undefined || address === null) && { worked: undefined }),
      ...(acceptMac && { mac: acceptMac }),
    });
    const isSameWay = Object.keys(patch).length === 0 && links.connectionOf(device) && !allowAddress;
    if (!isSameWay) links.review(device, { afresh: true });
    await saved;
    if (acceptMac || allowAddress)
      context.services.events.record(`devices/link/${device.name}`, actor, { allowAddress, acceptMac });
    return links.viewOf(device) ?? null;
  });

  function start(): void {
    const namesOf = (definition?: string) =>
      devices
        .all()
        .flatMap(({ name, deviceDefinition }) => (deviceDefinition === (definition ?? deviceDefinition) ? name : []));
    function onFileChange(definition: string): void {
      plans.invalidate(definition);
      links.reviewSoon(namesOf(definition));
    }
    context.onDispose(() => links.stop());
    context.onDispose(definitions.definitions.onChange(({ item }) => onFileChange(item.name)));
    context.onDispose(definitions.profiles.onChange(onFileChange));
    context.onDispose(
      devices.onChange(({ kind, item, before = item }) => {
        if (before.name !== item.name) return links.review(item);
        if (kind !== 'delete') return links.reviewSoon([item.name]);
        links.forget(item);
        // An earlier key should not outlive the device.
        void records.change(item, { worked: undefined });
      }),
    );
    if (context.services.listening) links.reviewSoon(namesOf());
  }

  return {
    start,
    adoption,
    links,
    distrust: plans.distrust.bind(plans),
    /** Its board's own entities. Its file's serve where the board is on MQTT, or a simulation runs that file. */
    listOf(device: Device): BoardsList | undefined {
      const record = records.of(device);
      if (!record?.profile) return undefined;
      const isFiles = !isAdopted(device) && (!links.isInUse(device) || observations.isSimulating(device.name));
      if (isFiles) return undefined;
      const { profile, board } = record;
      return {
        profile,
        sleeps: board?.sleeps,
        cycleSeconds: board?.sleeps ? plans.fileOf(device.deviceDefinition)?.cycleSeconds : undefined,
      };
    },
  };
}
