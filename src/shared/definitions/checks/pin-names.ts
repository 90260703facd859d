import { esphomeBoard } from '../boards/esphome-boards';
import { listedIdOf } from '../boards/plain-board';
import { chips, ESP8266_A0, isEsp8266 } from '../chips';
import type { Design } from '../design';
import { missingFrom } from '../import/needs';
import { foreignPins } from '../import/other-chip';
import { Places, readIncluded } from '../import/places';
import { readSource } from '../import/source';
import { lineAt } from '../yaml/reading';
import type { Problem } from './problem';

/** An ESP8266's pin names that a move to another chip leaves behind: `A0`, and those of included or hand-written YAML. */
export function checkPinNames(design: Design): Problem[] {
  const { chip, board, yaml, files } = design;
  if (isEsp8266(chip) || ![yaml, ...Object.values(files)].some((text) => /\b(D\d|A0)\b/i.test(text))) return [];
  // Some ESP32 boards have such names of their own.
  if (missingFrom(design).boards.length > 0) return [];
  const ownNames = esphomeBoard(listedIdOf(board))?.pins ?? {};
  return foreignPins(new Places(design), chips.ESP8266, chip).flatMap(({ place: { path, keys, value }, gpio }) => {
    if (!/\d/.test(value) || value in ownNames || board.ports.some(({ name }) => name === value)) return [];
    const line = lineAt((path ? readIncluded(files, path)! : readSource(yaml)).file, keys);
    const mend = gpio === ESP8266_A0 ? 'Choose an analog pin' : `There it means GPIO${gpio}. Write a GPIO`;
    const message = `${value} in line ${line} of ${path || 'the YAML'} is a pin of an ESP8266. ${mend} of the ${chip.family}.`;
    return { rule: 'foreign-pin-name', severity: 'warning', message };
  });
}
