// MQTT 3.1.1 over a socket, under ESPHome's own client. It signs in where Wirebench says, whatever the YAML names:
// at its start, or in its stamp.
#pragma once
#include "esphome/core/defines.h"
#ifdef USE_MQTT
#include <vector>
#include "esphome/components/mqtt/mqtt_backend.h"

// What ESPHome's client asks of lwIP. The broker's name is never looked up.
using err_t = int;
enum { ERR_OK, ERR_INPROGRESS, ERR_ARG, LWIP_DNS_ADDRTYPE_IPV4 };
template <typename... Rest>
err_t dns_gethostbyname_addrtype(const char *, ip_addr_t *address, Rest...) {
  address->s_addr = htonl(INADDR_LOOPBACK);
  return ERR_OK;
}

namespace esphome::wirebench_twin {

class MqttBackend final : public mqtt::MQTTBackend {
 public:
  void set_keep_alive(uint16_t seconds) override { this->keep_alive_ = seconds; }
  void set_clean_session(bool clean) override { this->clean_session_ = clean; }
  void set_will(const char *topic, uint8_t qos, bool retain, const char *payload) override {
    this->will_ = {topic, payload, qos, retain};
  }
  void set_client_id(const char *) override {}
  void set_credentials(const char *user, const char *password) override {
    this->user_ = user != nullptr ? user : "";
    this->password_ = password != nullptr ? password : "";
  }
  void set_server(network::IPAddress, uint16_t) override {}
  void set_server(const char *host, uint16_t port) override {
    this->host_ = host;
    this->port_ = std::to_string(port);
  }
  void set_on_connect(std::function<on_connect_callback_t> &&callback) override;
  void set_on_disconnect(std::function<on_disconnect_callback_t> &&callback) override;
  void set_on_message(std::function<on_message_callback_t> &&callback) override;
  void set_on_subscribe(std::function<on_subscribe_callback_t> &&) override {}
  void set_on_unsubscribe(std::function<on_unsubscribe_callback_t> &&) override {}
  void set_on_publish(std::function<on_publish_user_callback_t> &&) override {}

  bool connected() const override { return this->connected_; }
  void connect() override;
  void disconnect() override;
  bool subscribe(const char *topic, uint8_t qos) override;
  bool unsubscribe(const char *topic) override;
  bool publish(const char *topic, const char *payload, size_t length, uint8_t qos, bool retain) override;
  using MQTTBackend::publish;
  void loop() override;

 protected:
  bool send_(uint8_t header, const std::string &body);
  bool next_packet_(uint8_t &header, std::string &body);
  std::string packet_id_();
  void close_();
  void drop_(mqtt::MQTTClientDisconnectReason reason);

  int socket_{-1};
  bool wanted_{false}, connected_{false}, clean_session_{false};
  uint16_t keep_alive_{15}, last_id_{0};
  uint32_t last_sent_{0};
  std::string host_, port_, user_, password_, unread_;
  mqtt::MQTTMessage will_{};
  std::vector<std::function<on_connect_callback_t>> on_connect_;
  std::vector<std::function<on_disconnect_callback_t>> on_disconnect_;
  std::function<on_message_callback_t> on_message_;
};

}  // namespace esphome::wirebench_twin
#endif
