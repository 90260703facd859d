import type { BoardTls, Configuration, DeviceIdentity } from '@shared/definitions/configuration';
import { DEFAULT_SUBSTITUTIONS, definitionOf, type Device } from '@shared/entities/device';
import { brokerAddressIn, type Site } from '@shared/entities/site';
import type { BrokerAddress } from '@shared/broker/broker-status';
import { sameValue } from '@shared/values';
import type { Services } from '../../../feature';
import type { Definitions } from '../../definitions';
import type { Sites } from '../../sites';
import type { Loans } from '../loans';
import { settingsOf } from '../layouts';

/** What each device's definition gives now. */
export class Configurations {
  constructor(
    private readonly services: Services,
    private readonly definitions: Definitions,
    private readonly sites: Sites,
    private readonly loans: Loans,
  ) {}

  isShared({ deviceDefinition }: Device): boolean {
    return this.definitions.definitions.get(deviceDefinition)?.sharedImage === true;
  }

  revisionOf({ deviceDefinition }: Device): number | undefined {
    return this.definitions.definitions.get(deviceDefinition)?._revision;
  }

  /** Its file is built as it is, so its site gives it no network. */
  keepsIdentity({ deviceDefinition }: Device): boolean {
    return this.definitions.definitions.get(deviceDefinition)?.config?.imported?.keepsIdentity === true;
  }

  siteBrokerOf(device: Device): BrokerAddress | undefined {
    return this.keepsIdentity(device) ? undefined : brokerAddressIn(this.siteOf(device)?.broker ?? '');
  }

  /** The address that goes into the device's configuration. One on loan keeps its bench's, unless it can be stamped anew. */
  brokerFor(device: Device): BrokerAddress {
    const lent = this.isShared(device) ? undefined : this.loans.of(device)?.broker;
    return this.siteBrokerOf(device) ?? lent ?? this.services.broker.boardAddress;
  }

  identityOf(device: Device, broker = this.brokerFor(device)): DeviceIdentity {
    const { substitutions, modes } = settingsOf(device);
    const used = this.definitions.profiles.substitutionNamesOf(definitionOf(device));
    const matters = ([name, value]: [string, string]) => used.has(name) || value !== DEFAULT_SUBSTITUTIONS[name];
    const { publicKey: _publicKey, ...wireguard } = device.wgConfig ?? {};
    const { wifi, timeZone } = this.siteOf(device) ?? {};
    return {
      name: device.name,
      broker: { ...broker, password: device.mqttPassword!, tls: this.tlsFor(device) },
      otaPassword: device.otaEnabled ? device.otaPassword : undefined,
      wifi,
      timeZone,
      staticAddress: device.staticAddress,
      substitutions: Object.fromEntries(Object.entries(substitutions).filter(matters)),
      modes,
      wireguard: device.wgConfig && (wireguard as DeviceIdentity['wireguard']),
    };
  }

  /** It is not remembered. One that is to be built or run comes from `Deployments.issue`. */
  generate(device: Device, broker?: BrokerAddress): Configuration {
    return this.definitions.configurationOf(device.deviceDefinition, this.identityOf(device, broker));
  }

  private tlsFor(device: Device): BoardTls {
    const { boardAddress, boardTls } = this.services.broker;
    const named = this.siteBrokerOf(device);
    if (!named || sameValue(named, boardAddress)) return boardTls;
    return {
      problem: `The site ${device.site} names another broker, and Wirebench does not know who signed its certificate.`,
    };
  }

  private siteOf({ site }: Device): Site | undefined {
    return site ? this.sites.get(site) : undefined;
  }
}
