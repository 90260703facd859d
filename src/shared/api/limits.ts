const MB = 1024 * 1024;

export const limits = {
  jsonBodyBytes: 10 * MB,
  jsonDepth: 64,
  signInBodyBytes: 64 * 1024,
  uploadBytes: 256 * MB,
  mqttPacketBytes: MB,
  yamlBytes: 2 * MB,
  itemsPerPage: 100_000,
  idLength: 254,
  searchLength: 1000,
} as const;

export const inMegabytes = (bytes: number) => `${bytes / MB} MB`;
