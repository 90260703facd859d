import type { FeatureContext } from '../../feature';
import { addSignInRoutes } from './sign-in-routes';
import { startStarterMenu } from './starter-menu';
import { serveTokens } from './tokens';

/** The routes of users, groups, workspaces and API tokens. Who may do what is decided in `core/auth`. */
export async function startAccounts(context: FeatureContext): Promise<void> {
  const { accounts, groups, workspaces } = context.services.auth.directory;
  for (const collection of [accounts, groups, workspaces]) context.serve(collection);
  await startStarterMenu(context);
  addSignInRoutes(context);
  await serveTokens(context);
}
