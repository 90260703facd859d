import type { Fields } from '../../entities/entity';
import type { SettingsView } from '../../settings/settings-view';
import { answer, defineRoutes, takes } from '../route-spec';

export const settingsRoutes = defineRoutes({
  'GET settings': { summary: 'Every section of the settings, with its schema', answer: answer<SettingsView[]>() },
  'GET settings/:name': { summary: 'One section of the settings', answer: answer<SettingsView>() },
  'POST settings/:name': {
    summary: 'Change the named fields of one section of the settings',
    takes: takes<Fields>(),
    answer: answer<SettingsView>(),
  },
});
