#include "json.h"
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace ArduinoJson {
using detail::Kind;
using detail::Node;
using detail::NodePtr;

JsonVariant::JsonVariant() = default;
JsonVariant::JsonVariant(NodePtr node) : node_(std::move(node)) {}
JsonVariant::JsonVariant(const JsonVariant &) = default;
JsonVariant &JsonVariant::operator=(const JsonVariant &) = default;
JsonVariant::~JsonVariant() = default;
JsonDocument::JsonDocument(Allocator *) : JsonVariant(std::make_shared<Node>()) {}

Kind JsonVariant::kind() const { return this->node_ ? this->node_->kind : Kind::NOTHING; }
size_t JsonVariant::size() const { return this->node_ ? this->node_->children.size() : 0; }

double JsonVariant::number_() const {
  if (this->kind() == Kind::TEXT) return atof(this->node_->text.c_str());
  return this->node_ ? this->node_->number : 0;
}

// Nothing can be written below a value of another kind.
static JsonVariant absent_member(const NodePtr &parent, Kind kind, const std::string &key, long index) {
  if (!parent || (parent->kind != kind && parent->kind != Kind::NOTHING)) return {};
  auto node = std::make_shared<Node>();
  node->waiting_for = parent;
  node->key = key;
  node->index = index;
  return JsonVariant(node);
}

JsonMember JsonVariant::operator[](const char *key) const { return (*this)[std::string(key)]; }

JsonMember JsonVariant::operator[](const std::string &key) const {
  if (this->kind() == Kind::OBJECT)
    for (auto &child : this->node_->children)
      if (child->key == key) return JsonVariant(child);
  return absent_member(this->node_, Kind::OBJECT, key, -1);
}

JsonVariant JsonVariant::element_(size_t index) const {
  if (this->kind() == Kind::ARRAY && index < this->size()) return JsonVariant(this->node_->children[index]);
  return absent_member(this->node_, Kind::ARRAY, "", index);
}

bool JsonVariant::containsKey(const std::string &key) const {
  const JsonVariant member = (*this)[key];
  return member.node_ && !member.node_->waiting_for;
}

void JsonVariant::remove(const std::string &key) const {
  if (this->kind() == Kind::OBJECT)
    std::erase_if(this->node_->children, [&](auto &child) { return child->key == key; });
}

Node *JsonVariant::become(Kind kind) const {
  Node *node = this->node_.get();
  if (node == nullptr) return nullptr;
  if (const NodePtr parent = std::move(node->waiting_for)) {
    if (parent->kind == Kind::NOTHING) JsonVariant(parent).become(node->index < 0 ? Kind::OBJECT : Kind::ARRAY);
    while (long(parent->children.size()) < node->index) parent->children.push_back(std::make_shared<Node>());
    parent->children.push_back(this->node_);
  }
  node->kind = kind;
  node->number = node->integer = 0;
  node->children.clear();
  return node;
}

void JsonVariant::copy_(const JsonVariant &other) const {
  const Node source = other.node_ ? *other.node_ : Node();
  Node *node = this->become(source.kind);
  if (node == nullptr) return;
  node->number = source.number;
  node->integer = source.integer;
  node->text = source.text;
  for (auto &child : source.children)
    (source.kind == Kind::OBJECT ? (*this)[child->key] : (*this)[this->size()]).set(JsonVariant(child));
}

JsonObject JsonVariant::createNestedObject() const { return this->add<JsonObject>(); }
JsonObject JsonVariant::createNestedObject(const std::string &key) const { return (*this)[key].to<JsonObject>(); }
JsonArray JsonVariant::createNestedArray(const std::string &key) const { return (*this)[key].to<JsonArray>(); }

static std::string in_quotes(const std::string &text) {
  std::string result = "\"";
  for (unsigned char letter : text) {
    char escaped[8];
    snprintf(escaped, sizeof(escaped), letter < ' ' ? "\\u%04x" : strchr("\"\\", letter) ? "\\%c" : "%c", letter);
    result += escaped;
  }
  return result + '"';
}

std::string JsonVariant::json() const {
  const Kind kind = this->kind();
  if (kind == Kind::NOTHING || !std::isfinite(this->node_->number)) return "null";
  if (kind == Kind::BOOLEAN) return this->node_->integer ? "true" : "false";
  if (kind == Kind::INTEGER) return std::to_string(this->node_->integer);
  if (kind == Kind::TEXT) return in_quotes(this->node_->text);
  if (kind == Kind::SINGLE || kind == Kind::DOUBLE) {
    char digits[32];
    snprintf(digits, sizeof(digits), "%.*g", kind == Kind::SINGLE ? 7 : 15, this->node_->number);
    return digits;
  }
  std::string items;
  for (auto &child : this->node_->children)
    items +=
        (items.empty() ? "" : ",") + (kind == Kind::OBJECT ? in_quotes(child->key) + ":" : "") +
        JsonVariant(child).json();
  return kind == Kind::OBJECT ? "{" + items + "}" : "[" + items + "]";
}

namespace {
// ArduinoJson's own limit.
const int DEEPEST = 10;

struct Parser {
  const char *at;

  bool take(const char *word) {
    this->at += strspn(this->at, " \t\r\n");
    if (strncmp(this->at, word, strlen(word)) != 0) return false;
    this->at += strlen(word);
    return true;
  }

  bool code_unit(unsigned &code) {
    if (strspn(this->at, "0123456789abcdefABCDEF") < 4) return false;
    code = strtoul(std::string(this->at, 4).c_str(), nullptr, 16);
    this->at += 4;
    return true;
  }

  bool text(std::string &result) {
    if (!this->take("\"")) return false;
    while (*this->at != '"') {
      const bool is_escape = *this->at == '\\';
      this->at += is_escape;
      const char letter = *this->at++;
      if (letter == '\0') return false;
      if (!is_escape || letter != 'u') {
        static const char *const NAMES = "bfnrt";
        const char *name = is_escape ? strchr(NAMES, letter) : nullptr;
        result += name ? "\b\f\n\r\t"[name - NAMES] : letter;
        continue;
      }
      unsigned code, low;
      if (!this->code_unit(code)) return false;
      if (code >> 10 == 0x36 && this->take("\\u") && this->code_unit(low))
        code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
      const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
      result += char((more ? 0xff80 >> more : 0) | code >> 6 * more);
      for (int shift = 6 * more - 6; shift >= 0; shift -= 6) result += char(0x80 | (code >> shift & 0x3f));
    }
    return this->take("\"");
  }

  bool value(const JsonVariant &target, int depth) {
    if (const bool is_object = this->take("{"); is_object || this->take("[")) {
      const char *end = is_object ? "}" : "]";
      target.become(is_object ? Kind::OBJECT : Kind::ARRAY);
      if (this->take(end)) return true;
      do {
        std::string key;
        if (depth == DEEPEST || (is_object && !(this->text(key) && this->take(":")))) return false;
        if (!this->value(is_object ? target[key] : target[target.size()], depth + 1)) return false;
      } while (this->take(","));
      return this->take(end);
    }
    if (this->take("true")) return target.set(true);
    if (this->take("false")) return target.set(false);
    if (this->take("null")) return target.set(nullptr);
    if (std::string result; *this->at == '"') return this->text(result) && target.set(result);
    const std::string digits(this->at, strspn(this->at, "+-.0123456789eE"));
    this->at += digits.size();
    if (digits.empty()) return false;
    const bool is_whole = digits.find_first_of(".eE") == std::string::npos && digits.size() < 19;
    return is_whole ? target.set(atoll(digits.c_str())) : target.set(atof(digits.c_str()));
  }
};
}  // namespace

DeserializationError deserializeJson(JsonDocument &document, const std::string &text) {
  return {Parser{text.c_str()}.value(document, 0) ? DeserializationError::Ok : DeserializationError::InvalidInput};
}

DeserializationError deserializeJson(JsonDocument &document, const void *text, size_t length) {
  return deserializeJson(document, std::string(static_cast<const char *>(text), length));
}

size_t serializeJson(const JsonVariant &value, char *buffer, size_t capacity) {
  const std::string text = value.json();
  memcpy(buffer, text.c_str(), std::min(text.size() + 1, capacity));
  return std::min(text.size(), capacity);
}

size_t serializeJson(const JsonVariant &value, std::string &text) { return (text = value.json()).size(); }
size_t measureJson(const JsonVariant &value) { return value.json().size(); }

}  // namespace ArduinoJson
