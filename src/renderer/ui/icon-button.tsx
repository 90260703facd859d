import { ActionIcon, Tooltip, type ActionIconProps } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ComponentProps } from 'react';

type Props = ActionIconProps & Omit<ComponentProps<'button'>, keyof ActionIconProps> & { label: string; icon: Icon };

/** An icon with its name as tooltip and for screen readers. */
export function IconButton({ label, icon: Picture, ...props }: Props) {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} {...props}>
        <Picture size={16} />
      </ActionIcon>
    </Tooltip>
  );
}
