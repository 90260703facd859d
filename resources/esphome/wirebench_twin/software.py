"""The components that a twin runs as they are. Any other of ESPHome's is a driver, and gets a stand-in."""

SOFTWARE = frozenset(
    # The frame
    "esphome wirebench_twin wirebench_stamp wirebench_report substitutions packages external_components globals "
    "interval script logger preferences "
    "network socket json md5 sha256 hmac_md5 hmac_sha256 xxtea bytebuffer mqtt mqtt_subscribe api ota safe_mode "
    "deep_sleep restart factory_reset status uptime version runtime_stats demo "
    # Kinds of entity
    "alarm_control_panel binary_sensor button climate cover datetime display event fan light lock number output "
    "media_player select sensor switch text text_sensor time update valve water_heater "
    # Worked out from other entities
    "template copy combination absolute_humidity dew_point analog_threshold binary_sensor_map duty_time integration "
    "total_daily_energy resistance ntc sun aqi counter mapping key_provider key_collector "
    "bang_bang thermostat pid sprinkler time_based endstop feedback current_based "
    "binary monochromatic cwww color_temperature rgb rgbw rgbww rgbct partition speed hbridge servo rtttl "
    "color font unicode image file animation graph qr_code "
    # Need only a pin, a serial port or a transmitter, which have stand-ins
    "gpio status_led power_supply slow_pwm sigma_delta_output matrix_keypad voltage_sampler nfc dfplayer "
    "remote_base climate_ir ballu climate_ir_lg coolix daikin daikin_arc daikin_brc delonghi emmeti fujitsu_general "
    "gree hitachi_ac344 hitachi_ac424 midea_ir mitsubishi noblex tcl112 toshiba whirlpool whynter zhlt01".split()
)
