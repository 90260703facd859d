import { provideCatalogue, esphomeFacts } from '@shared/definitions/esphome/facts';
import { api } from '../../api/client';

/** For whatever works on a design in the page. It is fetched again only once the core has made another. */
export async function loadCatalogue(): Promise<void> {
  const file = await api('GET studio/catalogue', { query: { unless: esphomeFacts().version } });
  if (file) provideCatalogue(() => file);
}
