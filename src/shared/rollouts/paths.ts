export const ROLLOUTS_PATH = '/admin/fleet/rollouts';
export const rolloutPath = (id: string) => `${ROLLOUTS_PATH}/${id}`;

export function newRolloutPath(choice: Record<string, string | string[] | undefined> = {}): string {
  const given = Object.entries(choice).flatMap(([key, value]) => (value?.length ? [[key, String(value)]] : []));
  return `${ROLLOUTS_PATH}/new?${new URLSearchParams(given)}`;
}
