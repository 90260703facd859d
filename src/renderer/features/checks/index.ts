export { ChecksDialog } from './checks-dialog';
export { RecordedCheckDialog } from './recorded-check-dialog';
export { useCheckRun } from './use-check-run';
