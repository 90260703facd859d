import type { Icon } from '@tabler/icons-react';
import type { ComponentProps } from 'react';
import classes from './structure.module.css';

export function SmallButton({
  label,
  icon: Picture,
  ...props
}: ComponentProps<'button'> & { label: string; icon: Icon }) {
  return (
    <button type="button" aria-label={label} title={label} {...props} className={classes.button}>
      <Picture size={14} />
    </button>
  );
}
