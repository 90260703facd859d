import { execFileSync } from 'node:child_process';

// Some of ESPHome's schemas come from sets, whose order would otherwise differ in each run.
execFileSync('esphome', ['config', 'scripts/catalogue.yaml'], {
  stdio: 'inherit',
  env: { ...process.env, PYTHONHASHSEED: '0' },
});
