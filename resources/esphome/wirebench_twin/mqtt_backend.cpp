#include "mqtt_backend.h"
#ifdef USE_MQTT
#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>
#include "esphome/core/hal.h"
#include "world.h"

namespace esphome::wirebench_twin {
using Reason = mqtt::MQTTClientDisconnectReason;

enum : uint8_t {
  CONNECT = 0x10,
  CONNACK = 0x20,
  PUBLISH = 0x30,
  PUBACK = 0x40,
  PUBREC = 0x50,
  PUBREL = 0x62,
  PUBCOMP = 0x70,
  SUBSCRIBE = 0x82,
  UNSUBSCRIBE = 0xa2,
  PINGREQ = 0xc0,
  DISCONNECT = 0xe0,
};

// A board's debounced inputs have their first state before it connects, and ESPHome would not publish a later one.
static constexpr uint32_t JOINING_MS = 150;

static std::string two_bytes(uint16_t value) { return {char(value >> 8), char(value)}; }
static std::string field(const std::string &text) { return two_bytes(text.size()) + text; }

void MqttBackend::set_on_connect(std::function<on_connect_callback_t> &&call) { this->on_connect_.push_back(call); }
void MqttBackend::set_on_disconnect(std::function<on_disconnect_callback_t> &&call) {
  this->on_disconnect_.push_back(call);
}
void MqttBackend::set_on_message(std::function<on_message_callback_t> &&call) { this->on_message_ = call; }

void MqttBackend::connect() {
  this->wanted_ = true;
  const JsonVariant broker = at_start()["broker"];
#ifndef USE_WIREBENCH_STAMP
  this->set_server(broker["host"].as<const char *>(), broker["port"].as<int>());
  this->set_credentials(broker["username"], broker["password"]);
#endif
  addrinfo hints{}, *found;
  hints.ai_socktype = SOCK_STREAM;
  if (!has_network() || getaddrinfo(this->host_.c_str(), this->port_.c_str(), &hints, &found) != 0) return;
  for (addrinfo *address = found; address != nullptr && this->socket_ < 0; address = address->ai_next) {
    this->socket_ = ::socket(address->ai_family, SOCK_STREAM, 0);
    // A site's broker may be out of reach, and the watchdog would not wait for the system to find that out.
    const timeval patience{2, 0};
    setsockopt(this->socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
    if (::connect(this->socket_, address->ai_addr, address->ai_addrlen) != 0) this->close_();
  }
  freeaddrinfo(found);
  const int on = 1;
  setsockopt(this->socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));

  const auto &will = this->will_;
  const bool has_will = !will.topic.empty();
  const char flags = 0xc0 | (has_will ? 0x04 | will.qos << 3 | will.retain << 5 : 0) | this->clean_session_ << 1;
  this->send_(CONNECT, field("MQTT") + '\x04' + flags + two_bytes(this->keep_alive_) + field(broker["clientId"]) +
                           (has_will ? field(will.topic) + field(will.payload) : "") + field(this->user_) +
                           field(this->password_));
}

void MqttBackend::disconnect() {
  // Closing with unread bytes would reset the connection, and the broker might lose the goodbye.
  if (this->send_(DISCONNECT, "")) {
    const timeval patience{1, 0};
    setsockopt(this->socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    shutdown(this->socket_, SHUT_WR);
    for (char bytes[256]; recv(this->socket_, bytes, sizeof(bytes), 0) > 0;) continue;
  }
  this->close_();
  this->wanted_ = false;
}

bool MqttBackend::subscribe(const char *topic, uint8_t qos) {
  return this->send_(SUBSCRIBE, this->packet_id_() + field(topic) + char(qos));
}

bool MqttBackend::unsubscribe(const char *topic) { return this->send_(UNSUBSCRIBE, this->packet_id_() + field(topic)); }

bool MqttBackend::publish(const char *topic, const char *payload, size_t length, uint8_t qos, bool retain) {
  return this->send_(PUBLISH | qos << 1 | retain,
                     field(topic) + (qos ? this->packet_id_() : "") + std::string(payload, length));
}

// As on an ESP32, callbacks come from here, one a pass. Called any sooner they would hide faults of timing.
void MqttBackend::loop() {
  if (!this->wanted_ || millis() < JOINING_MS) return;
  char bytes[4096];
  const ssize_t count = recv(this->socket_, bytes, sizeof(bytes), MSG_DONTWAIT);
  if (!has_network() || count == 0 || (count < 0 && errno != EWOULDBLOCK)) return this->drop_(Reason::TCP_DISCONNECTED);
  if (count > 0) this->unread_.append(bytes, count);
  if (this->keep_alive_ > 0 && millis() - this->last_sent_ > this->keep_alive_ * 500u) this->send_(PINGREQ, "");

  uint8_t header;
  for (std::string body; this->next_packet_(header, body);) {
    if (header == PUBREC) this->send_(PUBREL, body);
    if (header == PUBREL) this->send_(PUBCOMP, body);
    if (header == CONNACK) {
      if (body[1] != 0) return this->drop_(Reason(body[1]));
      this->connected_ = true;
      // Before anything else, so that Wirebench marks all that follows, whichever broker carries it.
      this->publish(at_start()["broker"]["simulatedTopic"], "true", 4, 0, false);
      for (auto &callback : this->on_connect_) callback(body[0] & 1);
      return;
    }
    if ((header & 0xf0) == PUBLISH) {
      const size_t qos = header >> 1 & 3, topic_end = 2 + (uint8_t(body[0]) << 8 | uint8_t(body[1]));
      if (qos > 0) this->send_(qos == 1 ? PUBACK : PUBREC, body.substr(topic_end, 2));
      const std::string payload = body.substr(topic_end + (qos > 0 ? 2 : 0));
      return this->on_message_(body.substr(2, topic_end - 2).c_str(), payload.data(), payload.size(), 0,
                               payload.size());
    }
  }
}

bool MqttBackend::send_(uint8_t header, const std::string &body) {
  if (!has_network()) return false;
  std::string packet(1, header);
  size_t rest = body.size();
  do packet += char((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
  while ((rest >>= 7) > 0);
  packet += body;
  this->last_sent_ = millis();
  return send(this->socket_, packet.data(), packet.size(), 0) == ssize_t(packet.size());
}

bool MqttBackend::next_packet_(uint8_t &header, std::string &body) {
  for (size_t at = 1, length = 0; at < this->unread_.size(); at++) {
    length |= size_t(this->unread_[at] & 0x7f) << 7 * (at - 1);
    if (this->unread_[at] & 0x80) continue;
    if (this->unread_.size() < at + 1 + length) return false;
    header = this->unread_[0];
    body = this->unread_.substr(at + 1, length);
    this->unread_.erase(0, at + 1 + length);
    return true;
  }
  return false;
}

std::string MqttBackend::packet_id_() { return two_bytes(this->last_id_ = this->last_id_ % 0xffff + 1); }

void MqttBackend::close_() {
  if (this->socket_ >= 0) close(this->socket_);
  this->socket_ = -1;
  this->connected_ = false;
  this->unread_.clear();
}

void MqttBackend::drop_(Reason reason) {
  this->close_();
  this->wanted_ = false;
  for (auto &callback : this->on_disconnect_) callback(reason);
}

}  // namespace esphome::wirebench_twin
#endif
