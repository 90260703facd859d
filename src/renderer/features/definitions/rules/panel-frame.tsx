import { CloseButton, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useEditorStore } from '../editor/editor-store';
import classes from '../editor/editor.module.css';
import { focusOn } from './rule-commands';

export function PanelFrame({ title, tools, children }: { title: string; tools?: ReactNode; children: ReactNode }) {
  const store = useEditorStore();
  return (
    <section className={classes.partPanel} aria-label="Rule">
      <Group gap={2} wrap="nowrap" className={classes.panelHeader}>
        <Text fw={600} size="sm" flex={1} truncate title={title}>
          {title}
        </Text>
        {tools}
        <CloseButton aria-label="Close the rule" onClick={() => focusOn(store, undefined)} />
      </Group>
      {children}
    </section>
  );
}
