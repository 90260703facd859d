import { addDeviceServices, assemble, platformSection, substitutionsOf } from '../assemble';
import type { Assembly } from '../assembly';
import type { DeviceIdentity } from '../configuration';
import type { Design } from '../design';
import type { Params } from '../part';
import { VERSION_SUBSTITUTIONS } from '../version';
import { isSecretKey } from '../secrets';
import { ListPatch, patchYaml, REMOVE, Replace } from '../yaml/patching';
import { isRecord } from '../yaml/reading';
import { literal, Tagged } from '../yaml/writing';
import { partEdits } from './edits';
import { entriesIn, hardwareOf, readSource, valueAt, type Source } from './source';

/** The file with what was done to its own parts and to its board, and nothing added. */
export function editedSource(design: Design): string {
  const source = readSource(design.yaml);
  return patchYaml(source.file, { ...partEdits(design), ...boardEdits(design, source) });
}

function boardEdits(design: Design, source: Source): Params {
  // A file that leaves its chip to an include cannot be moved from here.
  if (design.board.name === design.imported?.board || !hardwareOf(source).named) return {};
  const [[section, values]] = Object.entries(platformSection(design)) as [[string, Params]];
  const isSameChip = hardwareOf(source).chip === design.chip && isRecord(source.config[section]);
  const board = design.board.config.esphome_board;
  if (isSameChip) return board && board !== hardwareOf(source).board ? { [section]: { board } } : {};
  return { esp32: REMOVE, esp8266: REMOVE, [section]: new Replace(values) };
}

/** An imported file with the design's edits and added parts. Only for a device is the identity written into it. */
export function importedYaml(design: Design, identity: DeviceIdentity, isDevice: boolean) {
  const { assembly } = assemble(design, identity);
  const edited = editedSource(design);
  if (!isDevice && design.parts.every(({ origin }) => origin)) return { yaml: edited, secrets: {} };

  const source = readSource(withLiteralPasswords(readSource(edited)));
  addDeviceServices(assembly);
  const { modes, ...texts } = substitutionsOf(identity);
  const additions: Params = {
    ...assembly.sections,
    substitutions: { ...VERSION_SUBSTITUTIONS, ...texts, modes: modes && new Replace(modes) },
    ...(isDevice && deviceEdits(assembly, source)),
  };
  if (assembly.onBoot.length > 0) {
    const on_boot = joinedTo(valueAt(source.config, 'esphome.on_boot'), assembly.onBoot);
    additions.esphome = { ...(additions.esphome as Params | undefined), on_boot };
  }
  return { yaml: patchYaml(source.file, placed(additions, source)), secrets: assembly.secrets };
}

/** ESPHome expands no `$` in a file without substitutions, and ours must not start that inside a password. */
function withLiteralPasswords({ file, raw }: Source): string {
  function patchFor(value: unknown, key: string): unknown {
    if (typeof value === 'string') {
      const isAtRisk = (key === 'ssid' || isSecretKey(key)) && value.includes('$') && !/^\$\{\w+\}$/.test(value);
      return isAtRisk ? literal(value) : undefined;
    }
    if (!isRecord(value) && !Array.isArray(value)) return undefined;
    const edits = Object.entries(value)
      .map(([name, inner]) => [name, patchFor(inner, name)] as const)
      .filter(([, patch]) => patch);
    if (edits.length === 0) return undefined;
    return isRecord(value)
      ? Object.fromEntries(edits)
      : new ListPatch(new Map(edits.map(([index, patch]) => [Number(index), patch])));
  }
  const mayExpand = ['substitutions', 'packages', '<<'].some((section) => section in raw);
  return mayExpand ? file.text : patchYaml(file, (patchFor(raw, '') ?? {}) as Params);
}

function deviceEdits(assembly: Assembly, { config }: Source): Params {
  const { name, broker } = assembly.identity;
  const edits: Params = { esphome: { name } };
  if (isRecord(config.mqtt)) {
    const has = (key: string) => valueAt(config.mqtt, key) != null;
    edits.mqtt = {
      ...(!has('broker') && { broker: broker.host, port: broker.port }),
      ...(!(has('broker') && has('username')) && {
        username: name,
        password: assembly.secret('device_mqtt_password', broker.password),
      }),
      ...(!has('topic_prefix') && { topic_prefix: name }),
      ...(!has('reboot_timeout') && { reboot_timeout: '0s' }),
      on_connect: joinedTo(config.mqtt.on_connect, assembly.versionReport()),
    };
  }
  const [ota] = entriesIn(assembly.sections.ota);
  if (ota && 'ota' in config && !(config.ota instanceof Tagged)) {
    const index = entriesIn(config.ota).findIndex((entry) => (valueAt(entry, 'platform') ?? 'esphome') === 'esphome');
    if (index >= 0) edits.ota = Array.isArray(config.ota) ? new ListPatch(new Map([[index, ota]])) : ota;
  }
  return edits;
}

/** A patch that adds actions to a trigger, in whichever of its three forms that is written. */
function joinedTo(trigger: unknown, actions: Params[]): unknown {
  // oxlint-disable-next-line unicorn/no-thenable -- ESPHome's key
  const automation = { then: actions };
  if (valueAt(trigger, 'then')) return automation;
  return valueAt(entriesIn(trigger)[0], 'then') ? [automation] : actions;
}

/** A section that an include may bring cannot be written beside it without hiding it, so that goes into a package. */
function placed(additions: Params, { config }: Source): Params {
  const isOutOfReach = (section: string) =>
    config[section] instanceof Tagged || (!(section in config) && '<<' in config);
  const entries = Object.entries(additions);
  const packaged = entries.filter(([section]) => isOutOfReach(section));
  if (packaged.length === 0) return additions;
  const wirebench = Object.fromEntries(packaged);
  return {
    ...Object.fromEntries(entries.filter(([section]) => !isOutOfReach(section))),
    packages: Array.isArray(config.packages) ? [wirebench] : { wirebench },
  };
}
