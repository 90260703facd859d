import { LOCAL_RESOURCE_PREFIX } from '@shared/entities/resource';

export const isLocal = (url: string) => url.startsWith(LOCAL_RESOURCE_PREFIX);

/** The player's address for any of YouTube's spellings of a link. */
export function youtubePlayer(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { hostname, pathname, searchParams } = new URL(url);
  if (!/(^|\.)(youtube(-nocookie)?\.com|youtu\.be)$/.test(hostname)) return undefined;
  const id = searchParams.get('v') ?? pathname.split('/').findLast(Boolean) ?? '';
  return /^[\w-]{11}$/.test(id) ? `https://www.youtube-nocookie.com/embed/${id}` : undefined;
}
