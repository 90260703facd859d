import { notificationsOf, refresh, useApi, useNews } from '../../api/queries';

/** The sites, and the tags and locations that are in use at one of them, or anywhere. */
export function useChoices(site?: string) {
  const { data } = useApi('GET fleet/filters', {
    query: { site },
    live: notificationsOf('devices'),
    keepPrevious: true,
  });
  useNews(notificationsOf('sites'), (messages) => messages.length > 0 && void refresh('fleet'));
  return data ?? { sites: [], tags: [], locations: [] };
}
