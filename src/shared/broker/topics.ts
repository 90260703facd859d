/** Whether an MQTT topic falls under a filter with `+` and `#` wildcards. */
export function topicMatches(filter: string, topic: string): boolean {
  if (topic.startsWith('$') && /^[+#]/.test(filter)) return false;
  const levels = topic.split('/');
  const wanted = filter.split('/');
  for (const [index, level] of wanted.entries()) {
    if (level === '#') return true;
    if (index >= levels.length || (level !== '+' && level !== levels[index])) return false;
  }
  return wanted.length === levels.length;
}

/** Whether some topic falls under both filters. */
export function filtersOverlap(one: string, other: string): boolean {
  const [ours, theirs] = [one.split('/'), other.split('/')];
  for (let index = 0; index < Math.max(ours.length, theirs.length); index++) {
    const pair = [ours[index], theirs[index]];
    if (pair.includes('#')) return true;
    if (pair.includes(undefined) || (pair[0] !== pair[1] && !pair.includes('+'))) return false;
  }
  return true;
}

export function isTopicFilter(filter: string): boolean {
  const levels = filter.split('/');
  return (
    filter !== '' &&
    levels.every(
      (level, index) => !/[+#]/.test(level) || level === '+' || (level === '#' && index === levels.length - 1),
    )
  );
}

/** Whether a topic, or a filter, is of Wirebench's own news. */
export const isNotification = (topic: string) => topic.startsWith('notifications/');

export const notifiedEntityOf = (topic: string) => /^notifications\/([^/]*)/.exec(topic)?.[1];

export type ChangeKind = 'create' | 'update' | 'delete';

/** An id may hold characters that a topic level may not; those are percent-encoded. */
export function notificationTopic(entityName: string, kind: ChangeKind, id: string): string {
  return `notifications/${entityName}/${kind}/${id.replace(/[+#/%]/g, encodeURIComponent)}`;
}
