import dayjs from 'dayjs';

export const formatDate = (date: string | number | Date) => dayjs(date).format('YYYY-MM-DD HH:mm:ss');

export const formatCount = (count: number) => count.toLocaleString('en');

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${(bytes / 1024 ** power).toFixed(1)} ${['KB', 'MB', 'GB'][power - 1]}`;
}

export const plural = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;
