import { IconBolt, IconClock, IconHourglass, IconScript } from '@tabler/icons-react';
import { Handle, Position, type NodeProps } from 'reactflow';
import { secondsIn } from '@shared/definitions/param-kinds';
import { isSamePlace } from '@shared/definitions/rules/rule';
import { settingsFault } from '@shared/definitions/rules/step-fields';
import { triggerField } from '@shared/definitions/rules/trigger-choices';
import { namesIn, ruleCaption } from '@shared/definitions/rules/wording';
import { useEditor, useEditorStore } from '../editor/editor-store';
import { BranchNodes } from './branch-nodes';
import { ProblemMark } from './problem-mark';
import { focusOn } from './rule-commands';
import { RULE_SIZES, type RuleData } from './rule-layout';
import classes from './rules.module.css';
import { useRuns } from './use-runs';

/** A trigger, and under it the steps that it starts. */
export function RuleNode({ data: { rule, keys } }: NodeProps<RuleData>) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const isSelected = useEditor(
    ({ ruleFocus: focus }) =>
      (focus?.on === 'rule' || focus?.on === 'trigger') && !!focus.at && isSamePlace(focus.at, rule.at),
  );
  const { title, detail } = ruleCaption(rule, namesIn(design));
  const fired = useRuns(keys.get(rule.body.steps[0]!));
  const [wait, test] = rule.hold ? rule.actions.steps : [];
  const waits = useRuns(keys.get(wait!), Math.min(secondsIn(rule.hold) || 60, 86_400) * 1000);
  const tests = useRuns(keys.get(test!));
  const isWaiting = waits.isLit && waits.count > tests.count;
  const Picture = isWaiting
    ? IconHourglass
    : rule.owner.section === 'script'
      ? IconScript
      : /^(interval|time)$/.test(rule.owner.section)
        ? IconClock
        : IconBolt;
  const below = [rule.hold && `for ${rule.hold}`, detail, rule.at.path && `in ${rule.at.path}`]
    .filter(Boolean)
    .join(', ');

  return (
    <div className={classes.rule} role="group" aria-label={title} data-rule={title} data-lit={fired.isLit || undefined}>
      <button
        type="button"
        className={`${classes.node} ${classes.trigger}`}
        style={{ height: RULE_SIZES.trigger }}
        title={`${title} ${below}`}
        aria-pressed={isSelected}
        data-lit={fired.isLit || undefined}
        data-waiting={isWaiting || undefined}
        onClick={() => focusOn(store, { on: 'rule', at: rule.at })}
      >
        <Picture size={16} />
        <span className={classes.lines} data-alone={!below || undefined}>
          <b>{title}</b> {below && <span>{below}</span>}
        </span>
        {fired.count > 0 && (
          <span className={classes.count} title="Times it has fired on the twin">
            {fired.count}×
          </span>
        )}
        <ProblemMark at={rule.at} fault={settingsFault(triggerField(design, rule), rule.settings)} />
      </button>
      <Handle type="source" position={Position.Left} isConnectable={false} />
      <BranchNodes branch={rule.body} keys={keys} />
    </div>
  );
}
