export { Mirrors, type Mirror } from './mirrors';
export { MqttLink, type EndpointRoles, type HeardEvent } from './mqtt-link';
