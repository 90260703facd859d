import { addDeviceServices, assemble, platformSection, substitutionsOf } from '../assemble';
import type { Assembly } from '../assembly';
import type { DeviceIdentity } from '../configuration';
import type { Design } from '../design';
import type { Params } from '../part';
import { VERSION_SUBSTITUTIONS } from '../version';
import { patchYaml, REMOVE, Replace } from '../yaml/patching';
import { isRecord } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import { joinedTo, otaEntriesIn, withIdentity, withLiteralPasswords, withTopicsUnder } from './device-copy';
import { partEdits } from './edits';
import { withExtendedEntries } from './extended-entries';
import { inTermsOf } from './other-chip';
import { Places, type Files } from './places';
import { hardwareOf, namingChip, readSource, valueAt, type Source } from './source';
import { networkOf, usesOurBroker } from '../network';

/** The file with what was done to its own parts and to its board, and nothing added. */
export function editedSource(design: Design): string {
  const source = readSource(design.yaml);
  const board = boardEdits(design, source);
  const edited = patchYaml(source.file, { ...partEdits(design), ...board });
  if (Object.keys(board).length === 0) return edited;
  return inTermsOf(namingChip(readSource(edited), design.chip), namingChip(source, design.chip), edited);
}

function boardEdits(design: Design, source: Source): Params {
  // A file that leaves its chip to an include cannot be moved from here.
  if (design.board.name === design.imported?.board || !hardwareOf(source).named) return {};
  const [[section, values]] = Object.entries(platformSection(design)) as [[string, Params]];
  const isSameChip = hardwareOf(source).chip?.family === design.chip.family && isRecord(source.config[section]);
  const board = design.board.config.esphome_board;
  if (isSameChip) return board && board !== hardwareOf(source).board ? { [section]: { board } } : {};
  return { esp32: REMOVE, esp8266: REMOVE, [section]: new Replace(values) };
}

/** An imported file with the design's edits and added parts. Only for a device is the identity written into it. */
export function importedYaml(design: Design, identity: DeviceIdentity, isDevice: boolean) {
  let files: Files = { yaml: editedSource(design), files: design.files };
  if (!isDevice && design.parts.every(({ origin }) => origin) && !design.settings?.length)
    return { ...files, secrets: {} };

  const places = new Places(files);
  const network = networkOf(design, places);
  const isOurBroker = isDevice && usesOurBroker(network, identity.broker.host);
  const prefix = network.hasOwnPrefix ? network.prefix : undefined;
  const { assembly } = assemble(design, identity, isOurBroker ? identity.name : prefix);
  addDeviceServices(assembly, design);
  if (otaEntriesIn(places).length > 0 || design.profile?.isOtaProtected) delete assembly.sections.ota;
  files = withLiteralPasswords(files);
  if (isOurBroker) files = withTopicsUnder(identity.name, files, network);
  if (isDevice) files = withIdentity(files, assembly, network, isOurBroker);

  const { modes, ...texts } = substitutionsOf(identity);
  const own = {
    substitutions: { ...VERSION_SUBSTITUTIONS, ...texts, modes: modes && new Replace(modes) },
    esphome: isDevice
      ? { name: identity.name, name_add_mac_suffix: places.hasUnseenPackage ? false : undefined }
      : undefined,
  };
  return { ...withAssembled(files, assembly, own), secrets: assembly.secrets };
}

/** The files with what the added parts have made, and `more` sections. */
export function withAssembled(given: Files, assembly: Assembly, more: Params = {}): Files {
  const files = withExtendedEntries(given, assembly.sections);
  const source = readSource(files.yaml);
  const additions: Params = { ...assembly.sections, ...more };
  if (assembly.onBoot.length > 0) {
    const on_boot = joinedTo(valueAt(source.config, 'esphome.on_boot'), assembly.onBoot);
    additions.esphome = { ...(additions.esphome as Params | undefined), on_boot };
  }
  return { ...files, yaml: patchYaml(source.file, placed(additions, source)) };
}

/** A section that an include may bring cannot be written beside it without hiding it, so that goes into a package. */
function placed(additions: Params, { config }: Source): Params {
  const isOutOfReach = (section: string) =>
    config[section] instanceof Tagged || (!(section in config) && '<<' in config);
  const entries = Object.entries(additions).filter(([, value]) => value !== undefined);
  const packaged = entries.filter(([section]) => isOutOfReach(section));
  if (packaged.length === 0) return additions;
  const wirebench = Object.fromEntries(packaged);
  return {
    ...Object.fromEntries(entries.filter(([section]) => !isOutOfReach(section))),
    packages: Array.isArray(config.packages) ? [wirebench] : { wirebench },
  };
}
