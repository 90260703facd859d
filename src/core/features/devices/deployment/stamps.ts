import type { Configuration } from '@shared/definitions/configuration';
import { wantedSettings } from '@shared/definitions/settings';
import type { Device } from '@shared/entities/device';
import type { BrokerAddress } from '@shared/broker/broker-status';
import { imageFor, stampedIn, type Image } from '@shared/firmware/stamp/shared-image';
import { FALLBACK_ENDPOINT, type BoardNetwork, type Stamp } from '@shared/firmware/stamp/stamp';
import { sameValue } from '@shared/values';
import type { Services } from '../../../feature';
import { sha256Of } from '../../../sha256';
import type { Definitions } from '../../definitions';
import type { MqttLink } from '../../links';
import type { Configurations } from './configurations';
import type { Deployments } from './deployments';

/** A device's firmware as an image and what is written into it. */
export interface Stamping extends Image {
  stamp: Stamp;
}

/** What of the old network a board needs in case the new one fails it. */
function differenceOf(old: BoardNetwork, present: BoardNetwork): BoardNetwork | undefined {
  const keepsWifi = old.wifi.length > 0 && !sameValue([old.wifi, old.address], [present.wifi, present.address]);
  const broker = sameValue(old.broker, present.broker) ? undefined : old.broker;
  if (!keepsWifi && !broker) return undefined;
  return { wifi: keepsWifi ? old.wifi : [], address: keepsWifi ? old.address : undefined, broker };
}

/** Which devices' firmware is stamped, and with what. */
export class Stamps {
  constructor(
    private readonly services: Services,
    private readonly definitions: Definitions,
    private readonly configurations: Configurations,
    private readonly deployments: Deployments,
    private readonly link: MqttLink,
  ) {}

  /** Which of its old `wifi` and `broker` the device last said that it is on. */
  fallbackInUse({ name }: Device): { wifi: boolean; broker: boolean } {
    const words = this.link.retainedAt(name, FALLBACK_ENDPOINT)?.split(' ') ?? [];
    return { wifi: words.includes('wifi'), broker: words.includes('broker') };
  }

  /** Its site's broker, unless that is this installation's. */
  otherBrokerOf(device: Device): BrokerAddress | undefined {
    const named = this.configurations.siteBrokerOf(device);
    return sameValue(named, this.services.broker.boardAddress) ? undefined : named;
  }

  /** The network by which its board, or else its twin, gets through now, as far as that is known. */
  networkInUse(device: Device, { simulated = false } = {}): BoardNetwork | undefined {
    const running = this.deployments.runningOn(device, simulated);
    if (!running) return undefined;
    // The first release kept no network, and had no sites.
    const unplaced = { ...device, site: undefined, staticAddress: undefined };
    const network = running.network ?? stampedIn(this.configurations.generate(unplaced, running.broker)).network;
    const [old, isOn] = [running.fallback, this.fallbackInUse(device)];
    const { wifi, address } = isOn.wifi && old?.wifi.length ? old : network;
    return { wifi, address, broker: (isOn.broker && old?.broker) || network.broker };
  }

  /** Nothing for a device whose values are simply compiled in. Only a stamp can hold a second network. */
  forBoard(device: Device): Stamping | undefined {
    if (!this.mayBeStamped(device)) return undefined;
    const configuration = this.configurations.generate(device);
    const stamp = this.stampOf(device, configuration, false);
    return this.configurations.isShared(device) || stamp.fallback
      ? this.withImage(device, configuration, stamp)
      : undefined;
  }

  /** A twin reaches this installation's broker at `local`, and falls back to it from its site's. */
  forTwin(device: Device, local: BrokerAddress): Stamping | undefined {
    if (!this.mayBeStamped(device)) return undefined;
    const configuration = this.configurations.generate(device);
    const stamp = this.stampOf(device, configuration, true);
    const sites = this.otherBrokerOf(device);
    if (!this.configurations.isShared(device) && !stamp.fallback && !sites) return undefined;
    const { boardAddress: here, boardTls } = this.services.broker;
    const ours = [here, { ...here, port: 'port' in boardTls ? boardTls.port : here.port }];
    const isOurs = (broker?: BrokerAddress) => !broker || ours.some((each) => sameValue(broker, each));
    const broker = sites && sameValue(stamp.network.broker, sites) ? sites : local;
    const old = isOurs(stamp.fallback?.broker) ? local : stamp.fallback?.broker;
    return this.withImage(device, configuration, {
      ...stamp,
      texts: { ...stamp.texts, user: device.name, password: device.mqttPassword! },
      network: { ...stamp.network, broker },
      fallback: { wifi: [], ...stamp.fallback, broker: sameValue(old, broker) ? undefined : old },
    });
  }

  private mayBeStamped(device: Device): boolean {
    return !this.configurations.keepsIdentity(device) && (this.configurations.isShared(device) || !!device.site);
  }

  private stampOf(device: Device, configuration: Configuration, simulated: boolean): Stamp {
    const { texts, network } = stampedIn(configuration);
    const inUse = this.networkInUse(device, { simulated });
    const { settings } = this.definitions.definitions.require(device.deviceDefinition);
    // The image always listens for updates. Where they are not enabled, it gets a password that nothing sends.
    const ota = device.otaEnabled ? device.otaPassword! : sha256Of(device.otaPassword!);
    return {
      texts: { ota, ...texts, name: device.name, version: configuration.version },
      network,
      fallback: inUse && differenceOf(inUse, network),
      settings: wantedSettings(settings, device.settings),
    };
  }

  private withImage(device: Device, configuration: Configuration, stamp: Stamp): Stamping {
    const design = this.definitions.profiles.designOf(device.deviceDefinition);
    const image = imageFor(design, this.configurations.identityOf(device), configuration);
    const ownBuild = this.configurations.isShared(device)
      ? image.ownBuild
      : 'Its next update keeps its old network as a fallback, and its definition has no shared image.';
    return { ...image, ownBuild, stamp };
  }
}
