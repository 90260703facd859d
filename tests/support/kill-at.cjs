// Preloaded into a command: kills it just before its KILL_AT-th step towards the disk.
const promises = require('node:fs/promises');

let steps = 0;
const counted = (real) =>
  function (...args) {
    if (++steps === Number(process.env.KILL_AT)) process.kill(process.pid, 'SIGKILL');
    return real.apply(this, args);
  };

const { open } = promises;
promises.rename = counted(promises.rename);
promises.open = async (...args) => {
  const handle = await open(...args);
  for (const name of ['sync', 'datasync']) handle[name] = counted(handle[name]);
  return handle;
};
require('node:module').syncBuiltinESMExports();
