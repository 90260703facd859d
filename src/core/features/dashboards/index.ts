import { permissionsOf, permits } from '@shared/accounts/permissions';
import { AppError, invalidFields } from '@shared/api/errors';
import { dashboardEntity, type Dashboard } from '@shared/entities/dashboard';
import { queryItems } from '@shared/records/search';
import type { FeatureContext } from '../../feature';
import type { DevicesFeature } from '../devices';

const devicesOf = (dashboard?: Pick<Dashboard, 'tiles'>) =>
  (dashboard?.tiles ?? []).flatMap(({ sources }) => sources.map(({ device }) => device));

/** A dashboard only says what to show. Its tiles read and command through the devices' own routes, with the viewer's rights. */
export async function startDashboards(context: FeatureContext, { devices: { devices } }: { devices: DevicesFeature }) {
  const { groups } = context.services.auth.directory;
  const dashboards = await context.collection(dashboardEntity, {
    prepare(fields, { previous }) {
      // A device may be deleted while a tile shows it, but a name that was never there is a slip.
      const missing = devicesOf(fields).find((name) => !devices.get(name) && !devicesOf(previous).includes(name));
      if (missing) throw invalidFields({ tiles: [`There is no device "${missing}"`] });
      const blind = fields.groups.find(
        (name) => !previous?.groups.includes(name) && groups.get(name) && permissionsOf(groups.get(name)).length === 0,
      );
      if (blind)
        throw invalidFields({ groups: [`The group "${blind}" may not see devices. Give it that permission first.`] });
      return {};
    },
  });
  context.serve(dashboards, {
    'GET dashboards': ({ query, user }) =>
      queryItems(
        dashboards.all().filter((each) => permits({ groups: each.groups }, user)),
        query,
        ['name'],
      ),
    'GET dashboards/:id': ({ param, user }) => {
      const dashboard = dashboards.read(param('id'));
      if (permits({ groups: dashboard.groups }, user)) return dashboard;
      throw new AppError(403, 'forbidden', 'This dashboard is not open to your group. An admin can open it.');
    },
  });
}
