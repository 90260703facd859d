import dayjs from 'dayjs';

export { formatCount, plural } from '@shared/text/counts';

export const formatDate = (date: string | number | Date) => dayjs(date).format('YYYY-MM-DD HH:mm:ss');

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${(bytes / 1024 ** power).toFixed(1)} ${['KB', 'MB', 'GB'][power - 1]}`;
}
