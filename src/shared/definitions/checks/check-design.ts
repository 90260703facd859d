import { esphomeBoard } from '../boards/esphome-boards';
import { chipNamed } from '../chips';
import type { Design } from '../design';
import { missingFrom } from '../import/needs';
import { checkParts } from './part-checks';
import { checkPins } from './pin-checks';
import { checkPinNames } from './pin-names';
import type { Problem } from './problem';
import { checkResources } from './resource-checks';
import { checkRules } from './rule-checks';
import { checkSettings } from './setting-checks';
import { checkExpanders } from './expander-checks';

function checkReferences(design: Design): Problem[] {
  const { secrets, includes, boards } = missingFrom(design);
  const problem = (rule: string, severity: Problem['severity'], message: string) => ({ rule, severity, message });
  return [
    ...secrets.map((name) => problem('missing-secret', 'error', `The secret "${name}" has no value yet.`)),
    ...includes.map((path) => problem('missing-include', 'error', `The included file ${path} has not been supplied.`)),
    ...boards.map((board) =>
      problem(
        'missing-board',
        'warning',
        esphomeBoard(board) || chipNamed(board)
          ? `The file is for the ${esphomeBoard(board)?.name ?? board}, but is drawn and checked as on the ${design.board.name}. Choose its board in the toolbar.`
          : `The file's board ${board} is unknown here, so pins are drawn and checked as on the ${design.board.name}.`,
      ),
    ),
  ];
}

/** All that is wrong with a design, errors first. */
export function checkDesign(design: Design): Problem[] {
  const problems = [
    ...checkParts(design),
    ...checkPins(design),
    ...checkExpanders(design),
    ...checkPinNames(design),
    ...checkResources(design),
    ...checkReferences(design),
    ...checkRules(design),
    ...checkSettings(design),
  ];
  const rank = ({ severity, acknowledged }: Problem) => (severity === 'error' ? 0 : acknowledged ? 2 : 1);
  return problems.sort((a, b) => rank(a) - rank(b));
}
