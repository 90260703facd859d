export { MAX_BOARDS } from './mdns-announcements';
export { browseBoards } from './mdns-browse';
export { resolveHost } from './mdns-resolve';
