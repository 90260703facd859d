import { IconPlus } from '@tabler/icons-react';
import { useState, type DragEvent } from 'react';
import { useStore } from 'reactflow';
import { canMove } from '@shared/definitions/rules/edit-steps';
import { isClosed, isSamePlace, type Branch, type Step } from '@shared/definitions/rules/rule';
import { stepFault } from '@shared/definitions/rules/step-fields';
import { branchLabel, namesIn, stepCaption } from '@shared/definitions/rules/wording';
import { useEditor, useEditorStore } from '../editor/editor-store';
import { ProblemMark } from './problem-mark';
import { focusOn, moveStep } from './rule-commands';
import { codeLines, RULE_SIZES, stepHeight, type RuleData } from './rule-layout';
import classes from './rules.module.css';
import { stepIcon } from './step-icons';
import { useRuns } from './use-runs';

interface Props {
  branch: Branch;
  keys: RuleData['keys'];
}

/** A browser tells what is dragged only at the drop, and a target must know before. */
let dragged: Step | undefined;

const useIsEditable = () => useStore((flow) => flow.elementsSelectable);

/** Takes a dragged step into the branch: at `index`, or on the lower half of a step after it. */
function useDrop(branch: Branch, index: number, hasHalves = false) {
  const store = useEditorStore();
  const [side, setSide] = useState<'before' | 'after'>();
  function sideOf({ currentTarget, clientY }: DragEvent) {
    const { top, height } = currentTarget.getBoundingClientRect();
    return hasHalves && clientY > top + height / 2 ? 'after' : 'before';
  }
  return {
    'data-drop': side,
    onDragLeave: () => setSide(undefined),
    onDragOver: (event: DragEvent) => setSide(dragged && canMove(dragged, branch) ? sideOf(event) : undefined),
    onDrop(event: DragEvent) {
      setSide(undefined);
      if (dragged && canMove(dragged, branch))
        moveStep(store, dragged, branch, index + Number(sideOf(event) === 'after'));
      dragged = undefined;
    },
  };
}

function StepNode({ branch, keys, index }: Props & { index: number }) {
  const step = branch.steps[index]!;
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const isSelected = useEditor(({ ruleFocus: focus }) => focus?.on === 'step' && isSamePlace(focus.at, step.at));
  const isEditable = useIsEditable();
  const { isLit } = useRuns(keys.get(step));
  const drop = useDrop(branch, index, true);
  const { title, detail } = stepCaption(step, namesIn(design));
  const code = codeLines(step);
  return (
    <li style={{ paddingTop: RULE_SIZES.gap }}>
      <button
        type="button"
        className={`${classes.node} ${classes.step} nopan`}
        style={{ height: stepHeight(step) }}
        title={`${title} ${detail}`}
        aria-pressed={isSelected}
        data-kind={step.kind}
        data-lit={isLit || undefined}
        draggable={isEditable && !isClosed(branch)}
        onDragStart={({ dataTransfer }) => {
          dataTransfer.setData('application/x-wirebench-step', step.name);
          dragged = step;
        }}
        onDragEnd={() => (dragged = undefined)}
        onClick={() => focusOn(store, { on: 'step', at: step.at })}
        {...drop}
      >
        <span className={classes.stepHead} style={{ height: RULE_SIZES.step }}>
          {stepIcon(step)}
          <span className={classes.line}>
            {title} <span>{detail}</span>
          </span>
          <ProblemMark at={step.at} fault={stepFault(step)} />
        </span>
        {code.length > 0 && <code style={{ lineHeight: `${RULE_SIZES.codeLine}px` }}>{code.join('\n')}</code>}
      </button>
      {step.branches.map((inner, at) => (
        <BranchNodes key={at} branch={inner} keys={keys} label={branchLabel(inner, step)} />
      ))}
    </li>
  );
}

/** A branch of a step has a `label`, with its button for adding beside it. A rule's own has the button at its end. */
export function BranchNodes({ branch, keys, label }: Props & { label?: string }) {
  const store = useEditorStore();
  const canAdd = useIsEditable() && !isClosed(branch);
  const isPicking = useEditor(({ ruleFocus: focus }) => focus?.on === 'branch' && isSamePlace(focus.at, branch.at));
  const drop = useDrop(branch, label ? 0 : branch.steps.length);
  const adding = `Add ${branch.kind}`;
  const row = (
    <div className={classes.label} style={{ height: RULE_SIZES.label }} {...drop}>
      {label}
      {canAdd && (
        <button
          type="button"
          className={classes.add}
          aria-label={label && branch.kind === 'action' ? `${adding} to ${label}` : adding}
          aria-pressed={isPicking}
          onClick={() => focusOn(store, { on: 'branch', at: branch.at, index: branch.steps.length })}
        >
          <IconPlus size={12} />
          {!label || branch.steps.length === 0 ? adding : null}
        </button>
      )}
    </div>
  );
  return (
    <div className={classes.branch} style={{ '--indent': `${RULE_SIZES.indent}px` } as object}>
      {label && row}
      <ol>
        {branch.steps.map((_, index) => (
          <StepNode key={index} branch={branch} keys={keys} index={index} />
        ))}
      </ol>
      {!label && row}
    </div>
  );
}
