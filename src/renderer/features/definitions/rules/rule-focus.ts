import type { Design } from '@shared/definitions/design';
import { branchesIn, isSamePlace, type At, type Branch, type Rule, type Step } from '@shared/definitions/rules/rule';
import { rulesOf } from '@shared/definitions/rules/source';

/** What the side panel shows of the rules. `trigger` and `branch` are pickers: for a rule, new or not, and for a step. */
export type RuleFocus =
  | { on: 'rule'; at: At; openedAt?: At }
  | { on: 'step'; at: At }
  | { on: 'branch'; at: At; index: number }
  | { on: 'trigger'; at?: At; search?: string };

/** What the focus points at. After an undo that may be nothing. */
export function focused(design: Design, focus?: RuleFocus): { rule?: Rule; branch?: Branch; step?: Step } {
  const at = focus?.at;
  for (const rule of at ? rulesOf(design).rules : []) {
    if (focus!.on === 'rule' || focus!.on === 'trigger') {
      if (isSamePlace(rule.at, at!)) return { rule };
      continue;
    }
    for (const branch of branchesIn(rule.body)) {
      const step = focus!.on === 'step' ? branch.steps.find((each) => isSamePlace(each.at, at!)) : undefined;
      if (step || (focus!.on === 'branch' && isSamePlace(branch.at, at!))) return { rule, branch, step };
    }
  }
  return {};
}
