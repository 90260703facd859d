export { openLabels } from './open-labels';
