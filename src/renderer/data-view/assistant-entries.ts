import { describeList, describeRecord } from '@shared/assistant/describe-records';
import { type EntityDescription } from '@shared/entities/description';
import type { Page } from '@shared/api/list-query';
import { capitalise } from '@shared/text/capitalise';
import { askCommand, type ContextEntry } from '../ui/assistant-context';

export const listEntry = (entity: EntityDescription, page?: Page<object>, search?: string): ContextEntry => ({
  id: `list:${entity.name}`,
  label: capitalise(entity.plural),
  generate: () => describeList(entity, page ?? { items: [], total: 0 }, search),
  generateCommand: () => [
    askCommand('summarise', `Sum up these ${entity.plural}`, `Sum up these ${entity.plural}. What stands out?`),
  ],
});

export const recordEntry = (entity: EntityDescription, id: string, record: object): ContextEntry => ({
  id: `record:${entity.name}/${id}`,
  label: `${capitalise(entity.singular)} ${id}`,
  generate: () => `The open record of the list "${entity.name}", as stored:\n${describeRecord(entity, record)}`,
  generateCommand: () => [
    {
      name: 'change',
      argument: 'what',
      description: `Change this ${entity.singular}`,
      prompt: (what) => `Propose this change to the record "${id}" of "${entity.name}": ${what}`,
    },
  ],
});
