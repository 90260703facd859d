import { UnstyledButton } from '@mantine/core';
import { IconBolt } from '@tabler/icons-react';
import { useEditorStore } from '../editor/editor-store';
import classes from '../editor/editor.module.css';
import { startRule } from './rule-commands';

/** For whoever searches the parts for one. */
export function RulePaletteItem({ search }: { search: string }) {
  const store = useEditorStore();
  if (!/^(rule|automat|trigger|when|action|script|interval|schedul)/i.test(search.trim())) return null;
  return (
    <UnstyledButton
      className={classes.paletteItem}
      title="A trigger and its actions, run on the board"
      onClick={() => startRule(store)}
    >
      <IconBolt size={16} />
      <span>Rule</span>
    </UnstyledButton>
  );
}
