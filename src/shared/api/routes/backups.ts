import { answer, defineRoutes, type Raw } from '../route-spec';

export interface Backup {
  id: string;
  size: number;
  created: string;
}

export const backupRoutes = defineRoutes({
  'GET backups': { summary: 'The backups in the data folder, newest first', answer: answer<Backup[]>() },
  'POST backups': { summary: 'Take a backup now', answer: answer<Backup>() },
  'GET backups/:name': { summary: 'Download a backup', answer: answer<Raw>() },
  'POST backups/:name/restore': {
    summary: 'Replace all data with a backup, and restart',
    answer: answer<{ restarting: boolean }>(),
  },
  'POST restore': {
    summary: 'Replace all data with the uploaded backup, and restart',
    upload: true,
    answer: answer<{ restarting: boolean }>(),
  },
  'GET backups/:name/delete': { summary: 'Delete a backup', answer: answer<Raw>() },
  'POST backups/:name/delete': { summary: 'Delete a backup', answer: answer<Raw>() },
});
