import { Button, UnstyledButton } from '@mantine/core';
import { IconAlertCircle, IconAlertTriangle, IconCheck } from '@tabler/icons-react';
import type { Problem } from '@shared/definitions/checks/problem';
import { nameOf } from '@shared/definitions/part';
import { focusAt } from '../rules/rule-commands';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';

export function ProblemRow({ problem }: { problem: Problem }) {
  const store = useEditorStore();
  const parts = useEditor(({ design }) => design.parts);
  const { changeParts, select } = store.getState();
  const { rule, severity, message, part: index, key, acknowledged, mend } = problem;
  const part = index === undefined ? undefined : parts[index];
  const Picture = acknowledged ? IconCheck : severity === 'error' ? IconAlertCircle : IconAlertTriangle;
  const isSupply = rule === 'missing-secret' || rule === 'missing-include';

  function show() {
    if (index !== undefined) select([index]);
    else if (problem.at) focusAt(store, problem.at);
    else if (isSupply) store.setState({ tab: 'supplies', selected: [] });
  }

  function toggleAcknowledged() {
    const others = part!.acknowledged?.filter((each) => each !== key) ?? [];
    changeParts(parts.with(index!, { ...part!, acknowledged: acknowledged ? others : [...others, key!] }));
  }

  const button = { variant: 'default', size: 'compact-xs', fz: 'xs', flex: 'none' };
  return (
    <li data-severity={acknowledged ? 'accepted' : severity}>
      <Picture size={16} aria-label={acknowledged ? 'Acknowledged' : severity} />
      <UnstyledButton className={classes.problemText} onClick={show}>
        {part && <b>{nameOf(part)}</b>} {message}
      </UnstyledButton>
      {mend && !acknowledged && (
        <Button {...button} onClick={() => changeParts(mend.apply())}>
          {mend.label}
        </Button>
      )}
      {isSupply && (
        <Button {...button} onClick={show}>
          Supply
        </Button>
      )}
      {key && part && (
        <Button {...button} onClick={toggleAcknowledged}>
          {acknowledged ? 'Warn again' : 'Acknowledge'}
        </Button>
      )}
    </li>
  );
}
