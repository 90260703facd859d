/** Not `jobs`, where a user may have a page of their own. */
export const JOBS_SCREEN = 'background-jobs';
export const JOBS_PATH = `/admin/${JOBS_SCREEN}`;

export const jobLink = (id: string) => `${JOBS_PATH}?job=${encodeURIComponent(id)}`;
