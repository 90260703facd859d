export { MqttLink, type EndpointRoles, type HeardEvent } from './mqtt-link';
