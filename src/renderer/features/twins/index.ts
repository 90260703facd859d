export { signalAt } from './signals';
export { StandIns } from './stand-ins';
export { TwinBar } from './twin-bar';
export { TwinFailure } from './twin-failure';
export { PressButton, TwinInputs } from './twin-inputs';
export { TwinCrash, TwinLog } from './twin-log';
export { TwinOutputs } from './twin-outputs';
