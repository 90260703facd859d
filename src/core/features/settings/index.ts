import { notFound } from '@shared/api/errors';
import type { FeatureContext } from '../../feature';
import { asFields } from '../../store/record-shape';

export function startSettings(context: FeatureContext): void {
  const { settings, events } = context.services;
  const sectionOf = (name: string) => {
    const section = settings.sections.get(name);
    if (!section) throw notFound(`There are no settings named "${name}"`);
    return section;
  };

  context.route('GET settings', () => [...settings.sections.values()].map((section) => section.view()));
  context.route('GET settings/:name', ({ param }) => sectionOf(param('name')).view());
  context.route('POST settings/:name', async ({ param, body, actor }) => {
    const section = sectionOf(param('name'));
    await section.set(body);
    const fields = Object.keys(asFields(body)).filter((name) => name !== '_revision');
    events.record(`settings/update/${section.name}`, actor, { fields });
    return section.view();
  });
}
