import { Button, Modal, Text } from '@mantine/core';
import { refresh, useAuthStatus } from '../../../api/queries';
import { mayDiscard } from '../../../ui/unsaved-work';
import { CredentialsForm } from './credentials-form';

const giveUp = async () => (await mayDiscard()) && refresh('auth/status');

/** Covers a screen whose sign-in ended while it held unsaved work. The screen stays mounted behind it. */
export function SignInAgain() {
  const { user, lapsed } = useAuthStatus().data ?? {};
  if (!lapsed || !user) return null;
  return (
    <Modal
      opened
      centered
      zIndex={250}
      title="Your sign-in has ended"
      withCloseButton={false}
      onClose={() => {}}
      overlayProps={{ backgroundOpacity: 1, bg: 'var(--surface-sunken)' }}
    >
      <Text size="sm" c="dimmed" mb="md">
        What you typed is still here. Sign in as {user.username} to go on.
      </Text>
      <CredentialsForm
        route="POST auth/login"
        extra={{ username: user.username }}
        submitLabel="Sign in"
        inputs={[{ name: 'password', label: 'Password', autoComplete: 'current-password' }]}
      />
      <Button fullWidth variant="subtle" color="gray" mt="xs" onClick={giveUp}>
        Leave without saving
      </Button>
    </Modal>
  );
}
