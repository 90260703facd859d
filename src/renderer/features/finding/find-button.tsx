import { Button } from '@mantine/core';
import { IconRadar2 } from '@tabler/icons-react';
import { Link } from 'react-router';
import { OnlyFor } from '../../ui/only-for';

/** Pressing it is the asking. Reached any other way, the screen waits to be told. */
export function FindButton() {
  return (
    <OnlyFor access="admin">
      <Button
        component={Link}
        to="/admin/fleet/find"
        state="look"
        variant="default"
        leftSection={<IconRadar2 size={14} />}
      >
        Find devices
      </Button>
    </OnlyFor>
  );
}
