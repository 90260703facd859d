import { AppError } from '@shared/api/errors';
import { assemblyOf } from '@shared/definitions/assemble';
import type { Design } from '@shared/definitions/design';
import { configAfterReading } from '@shared/definitions/import/importing';
import type { Files } from '@shared/definitions/import/places';
import { nameOf } from '@shared/definitions/part';
import { withRuleRemoved } from '@shared/definitions/rules/edit-rules';
import { withStepMoved, withStepRemoved } from '@shared/definitions/rules/edit-steps';
import type { At, Branch, Step } from '@shared/definitions/rules/rule';
import { rulesOf } from '@shared/definitions/rules/source';
import { toastError } from '../../../ui/toasts';
import type { EditorStore } from '../editor/editor-store';
import { focused, type RuleFocus } from './rule-focus';

export const focusOn = (store: EditorStore, ruleFocus: RuleFocus | undefined) =>
  store.setState({ ruleFocus, selected: [], selectedWire: undefined });

/** With a part selected, the list starts with that part's triggers. */
export function startRule(store: EditorStore): void {
  const { design, selected } = store.getState();
  const part = selected.length === 1 ? design.parts[selected[0]!] : undefined;
  focusOn(store, { on: 'trigger', search: part && nameOf(part) });
}

/** For a problem, which does not say whether its place is a step's. */
export function focusAt(store: EditorStore, at: At): void {
  const isStep = focused(store.getState().design, { on: 'step', at }).step !== undefined;
  focusOn(store, { on: isStep ? 'step' : 'rule', at });
}

/** Makes an edit of the rules' text one step of the draft's history. A refusal is shown, and changes nothing. */
export function editRules(
  store: EditorStore,
  edit: (files: Files) => { files: Files; focus?: RuleFocus | null },
  gesture?: string,
): void {
  const { design, draft, invalid, change } = store.getState();
  if (invalid.yaml) return toastError('Mend the YAML first: rules are kept in it.');
  try {
    const before = rulesOf(design).files;
    const { files, focus } = edit(before);
    if (files.yaml !== before.yaml || files.files !== before.files) {
      const config = {
        ...draft.config,
        ...(files.files !== before.files && { files: files.files }),
        ...(design.imported && configAfterReading(design, files.yaml)),
      };
      change({ yaml: files.yaml, config }, gesture);
    }
    if (focus !== undefined) focusOn(store, focus ?? undefined);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    toastError(error);
  }
}

/** The sections that need not be written to be there. */
export function generatedIn(design: Design): (section: string) => boolean {
  const { sections } = assemblyOf(design);
  return (section) => !design.imported && (['esphome', 'logger'].includes(section) || section in sections);
}

export function removeFocused(store: EditorStore): void {
  const { design, ruleFocus } = store.getState();
  const { rule, step } = focused(design, ruleFocus);
  if (step) editRules(store, (files) => ({ files: withStepRemoved(files, step), focus: null }));
  else if (rule && ruleFocus?.on === 'rule')
    editRules(store, (files) => ({ files: withRuleRemoved(files, rule, generatedIn(design)), focus: null }));
}

export function moveStep(store: EditorStore, step: Step, to: Branch, index: number): void {
  if (to.steps[index] === step || to.steps[index - 1] === step) return;
  editRules(store, (given) => {
    const { files, at } = withStepMoved(given, step, to, index);
    return { files, focus: { on: 'step', at: at! } };
  });
}
