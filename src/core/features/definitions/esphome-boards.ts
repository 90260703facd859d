import { notFound } from '@shared/api/errors';
import { esphomeBoard, esphomeBoards, fitsSearch } from '@shared/definitions/boards/esphome-boards';
import type { FeatureContext } from '../../feature';
import type { Library } from './library';

export function addEsphomeBoardRoutes(context: FeatureContext, { boards, requireBoard, keepBoard }: Library): void {
  context.route('GET esphomeboards', ({ query: { search = '' } }) => {
    const items = esphomeBoards()
      .filter(({ id, name, chip }) => fitsSearch(search, [id, name, chip.family]))
      .map(({ id, name, chip, pins }) => ({ id, name, chip: chip.family, wifi: chip.wifi, pins }));
    return { items, total: items.length, itemsPerPage: items.length, page: 0, pages: 1 };
  });

  context.route('POST esphomeboards/:id', async ({ param, actor }) => {
    const known = esphomeBoard(param('id'));
    if (!known) throw notFound(`ESPHome has no board "${param('id')}". GET esphomeboards lists those that it has.`);
    await keepBoard(requireBoard(known.name), actor);
    return boards.read(known.name);
  });
}
