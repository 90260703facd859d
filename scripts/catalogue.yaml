# `npm run catalogue` has the ESPHome on the PATH write its facts to resources/catalogue/esphome.json.
esphome:
  name: catalogue
esp32:
  variant: esp32
external_components:
  - source: { type: local, path: ../resources/esphome }
    components: [wirebench_catalogue]
wirebench_catalogue:
  file: ../resources/catalogue/esphome.json
