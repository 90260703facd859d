import { substitutionsOf } from '@shared/definitions/assemble';
import type { Configuration, DeviceIdentity } from '@shared/definitions/configuration';
import type { Design } from '@shared/definitions/design';
import { preview, subsystemsOf } from '@shared/definitions/generate';
import { missingFrom } from '@shared/definitions/import/needs';
import { substitutionsIn } from '@shared/definitions/substitutions';
import type { Subsystem } from '@shared/definitions/subsystem';
import { findOwnComponent } from '@shared/definitions/catalogue';
import { expectedEntities } from '@shared/profile/expected-entities';
import type { ResolvedEntity } from '@shared/profile/profile';
import { sha256Of } from '../../sha256';

export type Settings = Pick<DeviceIdentity, 'substitutions' | 'modes'>;

/** Entities seldom depend on a secret, so one that has yet to be given need not keep them from being known. */
function standInFor(secret: string): string {
  if (/(^|_)(ip|gateway|subnet|netmask|dns\d?)($|_)/i.test(secret)) return '192.0.2.1';
  return /key/i.test(secret) && !/wifi/i.test(secret) ? btoa('not yet given'.padEnd(32)) : 'not-yet-given';
}

/** One text of a definition, with what is worked out from it once. */
export class Resolvable {
  /** The subsystems of its parts. */
  readonly parts: Subsystem[];
  /** The entities of those that are ESPHome's. */
  readonly expected: ResolvedEntity[];
  readonly substitutionNames: Set<string>;
  /** Absent with only our own parts and nothing hand-written: they then say all that ESPHome would. */
  readonly content?: string;

  constructor(readonly design: Design) {
    this.parts = subsystemsOf(design);
    this.expected = design.parts.flatMap(expectedEntities);
    this.substitutionNames = substitutionsIn(design).names;
    if (design.yaml.trim() || design.parts.some(({ type }) => !findOwnComponent(type)))
      this.content = preview(design).version;
  }

  /** Those of a device's settings that it uses, as YAML takes them. */
  substitutionsFor(settings: Settings) {
    const given = Object.entries(substitutionsOf(settings));
    return Object.fromEntries(given.filter(([name, value]) => value && this.substitutionNames.has(name)));
  }

  /** The same on every computer, so that a kit's profile is found. */
  keyFor(settings: Settings): string {
    const all = [this.design.name, this.content, Object.entries(this.substitutionsFor(settings)).sort()];
    return sha256Of(JSON.stringify(all)).slice(0, 24);
  }

  configuration(): Configuration {
    const { design } = this;
    // A remote package cannot be read from here, and by habit asks for the first two.
    const missing = ['wifi_ssid', 'wifi_password', ...missingFrom(design).secrets];
    const secrets = { ...Object.fromEntries(missing.map((name) => [name, standInFor(name)])), ...design.secrets };
    return preview({ ...design, secrets });
  }
}
