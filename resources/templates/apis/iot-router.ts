import { defineApi, devices, log } from 'wirebench';

export default defineApi({
  type: 'IoT router',
  access: 'admin',
  setup() {
    // The button of the device "demo" toggles its relay. A device's page lists its topics and actions.
    devices.onMessage('demo', 'binary_sensor/button/state', async (message) => {
      log.info(message.device, 'button', message.text);
      if (message.text === 'ON') {
        await devices.send(message.device, 'relay', 'toggle');
      }
    });
  },
});
