import { valueOrProblem } from '@shared/api/errors';
import type { Device } from '@shared/entities/device';
import type { NativeProblem } from '@shared/links/native-link';
import { addressBy, nativeSettingsOf, type NativeSettings } from '@shared/links/native-settings';
import { sameValue } from '@shared/values';
import type { Table } from '../../../store/table';
import type { Definitions } from '../../definitions';
import type { NativeTarget } from '../../links';
import type { NativeRecords } from './native-records';

/** How to reach a device's board. Without targets, `problem` says why none may be tried. */
export interface NativePlan {
  targets: NativeTarget[];
  /** What its record and its file say now. The other targets are what last worked. */
  wanted: NativeTarget[];
  problem?: NativeProblem;
}

const unique = <T>(items: T[]) => items.filter((item, at) => items.findIndex((each) => sameValue(each, item)) === at);
const marksOf = ({ deviceDefinition, hostname }: Device) => [`definition:${deviceDefinition}`, `hostname:${hostname}`];

/** Which devices are connected over the native API, where, and with which key. */
export class NativePlans {
  private readonly files = new Map<string, NativeSettings | undefined>();

  constructor(
    private readonly definitions: Definitions,
    private readonly records: NativeRecords,
    /** The definitions and hostnames that a kit wrote. The addresses that follow from them are its author's choice. */
    private readonly fromKits: Table<{ id: string }>,
  ) {}

  invalidate(definition?: string): void {
    if (definition === undefined) this.files.clear();
    else this.files.delete(definition);
  }

  /** Of a definition whose boards run its file as it is. */
  fileOf(definition: string): NativeSettings | undefined {
    const { definitions, profiles } = this.definitions;
    if (!definitions.get(definition)?.config?.imported?.keepsIdentity) return undefined;
    if (!this.files.has(definition))
      this.files.set(definition, valueOrProblem(() => nativeSettingsOf(profiles.designOf(definition))).value);
    return this.files.get(definition);
  }

  /** Nothing for a device that has no native link. */
  of(device: Device): NativePlan | undefined {
    const { apiAddress, apiKey, deviceDefinition, hostname } = device;
    const { keepsIdentity, leavesBoardsAlone } =
      this.definitions.definitions.get(deviceDefinition)?.config?.imported ?? {};
    if (!apiAddress && (!keepsIdentity || leavesBoardsAlone)) return undefined;
    const { allowed, worked } = this.records.of(device) ?? {};
    const file = this.fileOf(deviceDefinition);
    // A file that is broken for the moment, or has lost its `api:`, has not changed the board.
    if (!apiAddress && !file) return worked && { targets: [worked], wanted: [] };

    const address = apiAddress ?? addressBy(file!, hostname);
    const isUnasked =
      apiAddress ||
      !this.definitions.reachesBoards(deviceDefinition) ||
      marksOf(device).some((mark) => this.fromKits.get(mark));
    const isAllowed = !isUnasked || address === allowed || address === worked?.address;
    const named = [file?.key, apiKey].filter((key) => key !== undefined);
    // Plaintext is tried only where no key is called for.
    const keys = named.length > 0 || file?.lacksKey ? named : [undefined];
    const wanted = address && isAllowed ? unique(keys.map((key) => ({ address, key }))) : [];
    const earlier = worked && {
      address: apiAddress ?? worked.address,
      key: worked.key ?? apiKey,
    };
    const mixed = earlier && wanted.length > 0 ? [{ ...earlier, address: address! }] : [];
    const targets = unique([...wanted, ...mixed, ...(earlier && (isAllowed || !apiAddress) ? [earlier] : [])]);
    if (wanted.length > 0) return { targets, wanted };
    return { targets, wanted, problem: problemOf(address, isAllowed, file) };
  }

  /** Before a kit's records are stored. */
  async distrust(definitions: string[], hostnames: string[]): Promise<void> {
    const ids = [...definitions.map((name) => `definition:${name}`), ...hostnames.map((name) => `hostname:${name}`)];
    await this.fromKits.commit(() => ({ put: ids.map((id) => ({ id })) }));
  }

  /** An admin has seen where its file leads. */
  async trust(device: Device): Promise<void> {
    await this.fromKits.commit((draft) => ({ drop: marksOf(device).filter((mark) => draft.get(mark)) }));
  }
}

function problemOf(address: string | undefined, isAllowed: boolean, file?: NativeSettings): NativeProblem {
  if (!address) {
    const message = file?.addsMacSuffix
      ? 'Each board of its file adds its MAC to its name, so the file gives no address. Use Find devices, or adopt a board by its address.'
      : "Its file gives no address that can be read. Set one on the device's Connection tab.";
    return { code: 'no_address', message };
  }
  if (!isAllowed) {
    const message = `Its address, ${address}, came in a kit or an import. Wirebench connects there once an admin allows it.`;
    return { code: 'address_not_allowed', message, address };
  }
  return { code: 'key_needed', message: 'Its file names an encryption key whose secret is missing, or is no key.' };
}
