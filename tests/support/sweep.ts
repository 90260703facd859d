import { allComponents, componentOf, runsOn } from '@shared/definitions/catalogue';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { chips } from '@shared/definitions/chips';
import { withPartAdded } from '@shared/definitions/editing';
import { generate } from '@shared/definitions/generate';
import { designWith, identity, network } from './designs';
import { checkWithEsphome } from './esphome-check';

/** Drops each of ESPHome's components that fits the chip on a networked design of its own, and asks ESPHome about it. */
export async function sweep(chip, { pick = (_component, _index) => true, generate: writesCpp = false } = {}) {
  const components = allComponents()
    .filter((each) => each.esphome && runsOn(each, chips[chip]))
    .filter(pick);
  const dropped = components.map(({ type, esphome }) => {
    const before = { ...designWith(network(), { chip }), sdk: esphome.arduino ? 'arduino' : 'esphome' };
    const design = { ...before, parts: withPartAdded(before, { type, params: {} }) };
    const needsFile = design.parts.some((part) =>
      JSON.stringify(componentOf(part).esphome?.starter ?? {}).includes('<file>'),
    );
    return { type, design, needsFile, problems: checkDesign(design) };
  });
  const answers = await checkWithEsphome(
    dropped.map(({ design }) => generate(design, identity)),
    { generate: writesCpp },
  );
  return dropped.map((each, at) => ({ ...each, isAccepted: answers[at].config !== null, log: answers[at].log }));
}
