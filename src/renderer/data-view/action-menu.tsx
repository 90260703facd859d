import { ActionIcon, Menu } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { attempt } from '../ui/toasts';
import type { Action } from './data-view-options';
import { useOffered } from './use-rights';

interface Props<T> {
  label: string;
  target: T;
  actions: Action<T>[];
  /** For a thumb. */
  large?: boolean;
  /** Further items, at the end. */
  children?: ReactNode;
}

export function ActionMenu<T>({ label, target, actions, large, children }: Props<T>) {
  const shown = useOffered(actions).filter(({ visible }) => visible?.(target) ?? true);
  if (shown.length === 0 && !children) return null;
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={label} size={large ? 44 : undefined}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown miw={160}>
        {shown.map(({ label: text, icon: Picture, run }) => (
          <Menu.Item
            key={text}
            mih={large ? 44 : undefined}
            leftSection={Picture && <Picture size={14} />}
            onClick={() => attempt(() => run(target))}
          >
            {text}
          </Menu.Item>
        ))}
        {children}
      </Menu.Dropdown>
    </Menu>
  );
}
