import { Navigate, useLocation } from 'react-router';
import { useAuthStatus } from '../../../api/queries';
import { Remote } from '../../../ui/remote';
import { AuthCard } from './auth-card';
import { CredentialsForm } from './credentials-form';

export default function SetupPage() {
  // In the fragment, which no server or proxy logs.
  const key = useLocation().hash.slice(1);
  return (
    <Remote query={useAuthStatus()}>
      {({ needsSetup }) =>
        needsSetup && key ? (
          <AuthCard title="Create the admin account" hint="It lives on this computer only. Nothing is sent anywhere.">
            <CredentialsForm
              route="POST auth/setup"
              extra={{ key }}
              submitLabel="Create account"
              inputs={[
                { name: 'username', label: 'Email', autoComplete: 'username' },
                { name: 'password', label: 'Password', autoComplete: 'new-password' },
                { name: 'repeatPassword', label: 'Repeat password', autoComplete: 'new-password' },
              ]}
            />
          </AuthCard>
        ) : (
          <Navigate replace to="/admin" />
        )
      }
    </Remote>
  );
}
