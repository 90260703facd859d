import { Badge, Text, UnstyledButton } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { valueAt } from '@shared/records/search';
import { useFormState, type FieldProps } from './form-context';
import classes from './form.module.css';

interface Props {
  field: FieldProps;
  count?: number;
  action?: ReactNode;
  children?: ReactNode;
}

/** The collapsible frame around an object, a list or a record. It stays open while it holds an error. */
export function FieldGroup({ field: { path, label, schema, bare, value }, count, action, children }: Props) {
  const { errors = {} } = useFormState();
  // A named row of a list says enough by its name, and long lists stay readable.
  const [collapsed, setCollapsed] = useState(Boolean(bare && valueAt(value, 'name')));
  const open = !collapsed || Object.keys(errors).some((at) => at.startsWith(`${path}.`));
  const Chevron = open ? IconChevronDown : IconChevronRight;
  const hint = schema.hint ?? schema.description;
  return (
    <div role="group" aria-label={label} className={classes.group}>
      <div className={classes.groupHeader}>
        <UnstyledButton className={classes.groupToggle} aria-expanded={open} onClick={() => setCollapsed(open)}>
          <Chevron size={14} />
          {label}
          {count !== undefined && (
            <Badge color="gray" size="sm">
              {count}
            </Badge>
          )}
        </UnstyledButton>
        {action}
      </div>
      {errors[path] && (
        <Text size="xs" c="var(--mantine-color-error)" px="sm" pb="xs">
          {errors[path].join(', ')}
        </Text>
      )}
      {open && hint && !bare && (
        <Text size="xs" c="dimmed" px="sm" pb="xs">
          {hint}
        </Text>
      )}
      {open && children && <div className={classes.groupBody}>{children}</div>}
    </div>
  );
}
