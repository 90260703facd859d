import { notFound } from '@shared/api/errors';
import type { FeatureContext } from '../../feature';
import { asFields } from '../../store/record-shape';

const SETTINGS = '/adminapi/v1/settings';

export function startSettings(context: FeatureContext): void {
  const { settings, events } = context.services;
  const sectionOf = (name: string) => {
    const section = settings.sections.get(name);
    if (!section) throw notFound(`There are no settings named "${name}"`);
    return section;
  };

  context.route({
    method: 'GET',
    path: SETTINGS,
    summary: 'Every section of the settings, with its schema',
    handle: () => [...settings.sections.values()].map((section) => section.view()),
  });
  context.route({
    method: 'GET',
    path: `${SETTINGS}/:name`,
    summary: 'One section of the settings',
    handle: ({ param }) => sectionOf(param('name')).view(),
  });
  context.route({
    method: 'POST',
    path: `${SETTINGS}/:name`,
    summary: 'Change the named fields of one section of the settings',
    async handle({ param, body, actor }) {
      const section = sectionOf(param('name'));
      await section.set(body);
      const fields = Object.keys(asFields(body)).filter((name) => name !== '_revision');
      events.record(`settings/update/${section.name}`, actor, { fields });
      return section.view();
    },
  });
}
