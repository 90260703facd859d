import { defineComponent } from '../component';
import { I2C_PINS } from '../pin-need';
import { i2cAddress, updateInterval } from '../param-kinds';

export const mpu6050 = defineComponent({
  type: 'mpu6050',
  label: 'MPU6050 motion',
  category: 'Sensors',
  description: 'Acceleration and rotation on three axes.',
  supply: '3.3 V',
  params: { address: i2cAddress(0x68, 0x69), update_interval: updateInterval() },
  pins: I2C_PINS,
  imports: [
    { section: 'sensor', platform: 'mpu6050', fields: { address: 'address', update_interval: 'update_interval' } },
  ],
  build(part, { update_interval }) {
    part.add('sensor', {
      platform: 'mpu6050',
      id: part.id(),
      ...part.i2c(),
      update_interval,
      accel_x: part.reading('accel_x', 'Acceleration along X', { unit: 'm/s²', decimals: 2, typical: [-0.3, 0.3] }),
      accel_y: part.reading('accel_y', 'Acceleration along Y', { unit: 'm/s²', decimals: 2, typical: [-0.3, 0.3] }),
      accel_z: part.reading('accel_z', 'Acceleration along Z', { unit: 'm/s²', decimals: 2, typical: [9.6, 10] }),
      gyro_x: part.reading('gyro_x', 'Rotation about X', { unit: '°/s', decimals: 2, typical: [-2, 2] }),
      gyro_y: part.reading('gyro_y', 'Rotation about Y', { unit: '°/s', decimals: 2, typical: [-2, 2] }),
      gyro_z: part.reading('gyro_z', 'Rotation about Z', { unit: '°/s', decimals: 2, typical: [-2, 2] }),
      temperature: part.reading('temperature', 'Temperature', { unit: '°C', decimals: 1, typical: [19, 25] }),
    });
  },
});
