import { Checkbox, SimpleGrid } from '@mantine/core';
import { PERMISSION_NAMES, PERMISSIONS, permissionsOf } from '@shared/accounts/permissions';
import { useInputProps, type FieldProps } from '../../form/form-context';

/** One that comes with another, or with being an admin, is ticked and cannot be taken away by itself. */
export function PermissionsField(props: FieldProps) {
  const { value, onChange, locked, siblings } = props;
  const { error } = useInputProps(props);
  const given = PERMISSION_NAMES.filter((name) => Array.isArray(value) && value.includes(name));
  const admin = siblings?.admin === true;
  return (
    <Checkbox.Group
      label="Permissions"
      description={admin ? 'An admin has them all' : 'Accounts, settings, code and definitions stay with admins'}
      error={error}
      value={permissionsOf({ admin, permissions: given })}
      onChange={(ticked) => {
        const had = permissionsOf({ permissions: given });
        // What only came with another goes when that one does.
        const isGiven = (name: string) => given.some((each) => each === name) || !had.some((each) => each === name);
        if (!locked) onChange(ticked.filter(isGiven));
      }}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" mt="xs">
        {PERMISSION_NAMES.map((name) => (
          <Checkbox
            key={name}
            value={name}
            label={PERMISSIONS[name].label}
            description={PERMISSIONS[name].hint}
            disabled={permissionsOf({ admin, permissions: given.filter((other) => other !== name) }).includes(name)}
          />
        ))}
      </SimpleGrid>
    </Checkbox.Group>
  );
}
