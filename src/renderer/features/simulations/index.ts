export { RunFirmwareButton, SimulateButton } from './start-buttons';
export { setInput, simulate, stopSimulating, useSimulation } from './use-simulation';
