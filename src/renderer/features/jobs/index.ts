import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { jobLink, JOBS_SCREEN } from './paths';
import { RunningJobs } from './running-jobs';

export { cancelJob, changesOf, untilJobEnds, useJobChanges } from './follow-job';
export const JobDialog = lazy(() => import('./job-dialog'));

export const jobsFeature: UiFeature = {
  screens: [
    {
      path: JOBS_SCREEN,
      access: 'flashBoards',
      title: 'Jobs',
      component: lazy(() => import('./jobs-screen')),
      records: { source: 'jobs', link: jobLink },
    },
  ],
  topBarItems: [{ component: RunningJobs, access: 'flashBoards' }],
};
