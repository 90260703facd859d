import { filtersOverlap, topicMatches } from '@shared/broker/topics';
import { isCoreTopic, isReservedTopic } from './access-rules';

/** What a broker account allows. */
export interface TopicFilters {
  read: string[];
  write: string[];
}

const OWNER = 'program:';

/** Keeps an account's connections and sessions apart from those of a device that is given its name later. */
export const programOwner = (name: string) => OWNER + name;
export const programOf = (owner: string) => (owner.startsWith(OWNER) ? owner.slice(OWNER.length) : undefined);

export const programMayPublish = (filters: TopicFilters | undefined, topic: string) =>
  !isReservedTopic(topic) && filters?.write.some((filter) => topicMatches(filter, topic)) === true;

/** A wider filter is taken too, and brings only what the account may hear. */
export const programMaySubscribe = (filters: TopicFilters | undefined, wanted: string) =>
  !wanted.startsWith('$') && filters?.read.some((filter) => filtersOverlap(filter, wanted)) === true;

/** A wildcard does not reach what is for admins: a filter must name the core's first level, or a secret topic's last. */
export const programMayHear = (filters: TopicFilters | undefined, topic: string, isSecret: boolean) =>
  filters?.read.some(
    (filter) =>
      topicMatches(filter, topic) &&
      (!isCoreTopic(topic) || isCoreTopic(filter)) &&
      !(isSecret && /[+#]$/.test(filter)),
  ) === true;
