export { Mirrors, type Mirror } from './mirrors';
export { MqttLink, type EndpointRoles, type HeardEvent } from './mqtt-link';
export type { NativeConnection, NativeTarget } from './native/connection';
export { NativeError } from './native/native-error';
export { connectNatively, NativeLink, type NativeLinkOwner } from './native/native-link';
