import { useMemo } from 'react';
import { withRuleAdded, withTriggerChanged } from '@shared/definitions/rules/edit-rules';
import type { Branch, Rule } from '@shared/definitions/rules/rule';
import { stepChoices, withChoiceAdded } from '@shared/definitions/rules/step-choices';
import { triggerChoices } from '@shared/definitions/rules/trigger-choices';
import { useEditor, useEditorStore } from '../editor/editor-store';
import { PanelFrame } from './panel-frame';
import { Picker } from './picker';
import { editRules, focusOn, generatedIn } from './rule-commands';
import { focused } from './rule-focus';
import { StepPanel } from './step-panel';
import { TriggerPanel } from './trigger-panel';

function TriggerPicker({ replaced, search }: { replaced?: Rule; search?: string }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const choices = useMemo(() => triggerChoices(design), [design]);
  return (
    <PanelFrame title={replaced ? 'Start it instead when…' : 'New rule: when…'}>
      <Picker
        label="Search triggers"
        choices={choices}
        search={search}
        onClose={() => focusOn(store, replaced && { on: 'rule', at: replaced.at })}
        onPick={({ rule }) =>
          editRules(store, (given) => {
            const { files, at } = replaced
              ? withTriggerChanged(given, replaced, rule!, generatedIn(design))
              : withRuleAdded(given, rule!);
            return { files, focus: { on: 'rule', at } };
          })
        }
      />
    </PanelFrame>
  );
}

function StepPicker({ branch, index }: { branch: Branch; index: number }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const choices = useMemo(() => stepChoices(design, branch.kind), [design, branch.kind]);
  return (
    <PanelFrame title={`New ${branch.kind}`}>
      <Picker
        label={`Search ${branch.kind}s`}
        choices={choices}
        onClose={() => focusOn(store, undefined)}
        onPick={(choice) =>
          editRules(store, (given) => {
            const { files, at } = withChoiceAdded(given, design, branch, Math.min(index, branch.steps.length), choice);
            return { files, focus: { on: 'step', at } };
          })
        }
      />
    </PanelFrame>
  );
}

/** Beside the canvas: the open trigger or step, or the list to pick a new one from. */
export function RulePanel() {
  const design = useEditor((state) => state.design);
  const focus = useEditor((state) => state.ruleFocus);
  const epoch = useEditor((state) => state.epoch);
  const { rule, branch, step } = focused(design, focus);
  const key = JSON.stringify([focus, epoch]);
  if (focus?.on === 'trigger') return <TriggerPicker key={key} replaced={rule} search={focus.search} />;
  if (focus?.on === 'branch' && branch) return <StepPicker key={key} branch={branch} index={focus.index} />;
  if (step) return <StepPanel key={key} step={step} branch={branch!} />;
  // Its place moves when it gets its first setting, which must not end the typing.
  return (
    rule && (
      <TriggerPanel
        key={JSON.stringify([rule.owner.at, rule.trigger, focus?.on === 'rule' && (focus.openedAt ?? focus.at), epoch])}
        rule={rule}
      />
    )
  );
}
