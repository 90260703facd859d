import { Anchor } from '@mantine/core';
import { Link, useNavigate } from 'react-router';
import { SignedIn } from '../../../shell/signed-in';
import { toast } from '../../../ui/toasts';
import { AuthCard } from './auth-card';
import { CredentialsForm } from './credentials-form';

export default function PasswordPage() {
  const navigate = useNavigate();
  return (
    <SignedIn>
      {({ username }) => (
        <AuthCard title="Change password" hint={`For ${username}. Other browsers and scripts are signed out.`}>
          <CredentialsForm
            route="POST auth/password"
            submitLabel="Change password"
            inputs={[
              { name: 'current', label: 'Current password', autoComplete: 'current-password' },
              { name: 'password', label: 'New password', autoComplete: 'new-password' },
              { name: 'repeatPassword', label: 'Repeat password', autoComplete: 'new-password' },
            ]}
            onDone={() => {
              toast('Password changed');
              void navigate('/admin');
            }}
          />
          <Anchor component={Link} to="/admin" size="sm" display="block" ta="center" mt="sm">
            Back
          </Anchor>
        </AuthCard>
      )}
    </SignedIn>
  );
}
