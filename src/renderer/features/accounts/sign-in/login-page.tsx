import { Code } from '@mantine/core';
import { Navigate, useSearchParams } from 'react-router';
import { useAuthStatus } from '../../../api/queries';
import { Remote } from '../../../ui/remote';
import { AuthCard } from './auth-card';
import { CredentialsForm } from './credentials-form';

export default function LoginPage() {
  const next = useSearchParams()[0].get('next') ?? '';
  return (
    <Remote query={useAuthStatus()}>
      {({ user, needsSetup }) => {
        // Only a path of this app: `//host` and `/\host` would leave it.
        if (user) return <Navigate replace to={/^\/(?![/\\])\S*$/.test(next) ? next : '/admin'} />;
        if (needsSetup) {
          const hint = (
            <>
              Open the one-time link that <Code>wirebench serve</Code> printed, or run <Code>wirebench user add</Code>.
            </>
          );
          return <AuthCard title="There is no admin yet" hint={hint} />;
        }
        return (
          <AuthCard
            title="Sign in"
            hint={
              <>
                Forgot the password? <Code>wirebench user passwd</Code> sets a new one.
              </>
            }
          >
            <CredentialsForm
              route="POST auth/login"
              submitLabel="Sign in"
              inputs={[
                { name: 'username', label: 'Email', autoComplete: 'username' },
                { name: 'password', label: 'Password', autoComplete: 'current-password' },
              ]}
            />
          </AuthCard>
        );
      }}
    </Remote>
  );
}
