// The part of ArduinoJson's interface that ESPHome and usual lambdas call. The library itself would be downloaded.
#pragma once
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace ArduinoJson {

struct Allocator {
  virtual void *allocate(size_t size) = 0;
  virtual void deallocate(void *pointer) = 0;
  virtual void *reallocate(void *pointer, size_t size) = 0;
};

namespace detail {
struct DefaultAllocator {
  static Allocator *instance() { return nullptr; }
};

enum class Kind { NOTHING, BOOLEAN, INTEGER, SINGLE, DOUBLE, TEXT, ARRAY, OBJECT };

struct Node;
using NodePtr = std::shared_ptr<Node>;

struct Node {
  Kind kind{Kind::NOTHING};
  long long integer{0};
  double number{0};
  std::string text, key;
  std::vector<NodePtr> children;
  // A member that was only looked up joins its parent when it is first written.
  NodePtr waiting_for;
  long index{-1};
};

template <typename T>
concept Text = requires(const T &text) { std::string(text.c_str(), text.size()); };
template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, const char *> || std::is_same_v<T, std::string>;
}  // namespace detail

struct JsonString : std::string {
  JsonString(const char *text, size_t length, bool = false) : std::string(text, length) {}
};

class JsonMember;
class JsonObject;
class JsonArray;

class JsonVariant {
  using Kind = detail::Kind;

 public:
  JsonVariant();
  explicit JsonVariant(detail::NodePtr node);
  JsonVariant(const JsonVariant &other);
  JsonVariant &operator=(const JsonVariant &other);
  ~JsonVariant();

  JsonMember operator[](const char *key) const;
  JsonMember operator[](const std::string &key) const;
  template <typename T>
  requires std::is_integral_v<T> JsonMember operator[](T index) const;
  bool containsKey(const std::string &key) const;
  void remove(const std::string &key) const;
  bool isNull() const { return this->kind() == Kind::NOTHING; }
  size_t size() const;
  void clear() const { this->become(Kind::NOTHING); }
  std::string json() const;

  template <typename T>
  bool is() const {
    const Kind kind = this->kind();
    if constexpr (std::is_same_v<T, bool>) {
      return kind == Kind::BOOLEAN;
    } else if constexpr (std::is_integral_v<T>) {
      return kind == Kind::INTEGER && this->fits_<T>();
    } else if constexpr (std::is_floating_point_v<T>) {
      return kind == Kind::INTEGER || kind == Kind::SINGLE || kind == Kind::DOUBLE;
    } else if constexpr (detail::Plain<T>) {
      return kind == Kind::TEXT;
    } else {
      return !T(*this).isNull();
    }
  }

  template <typename T>
  T as() const {
    if constexpr (std::is_same_v<T, bool>) {
      return this->kind() >= Kind::TEXT || this->number_() != 0;
    } else if constexpr (std::is_integral_v<T>) {
      return !this->fits_<T>() ? 0 : this->kind() == Kind::INTEGER ? T(this->node_->integer) : T(this->number_());
    } else if constexpr (std::is_floating_point_v<T>) {
      return this->number_();
    } else if constexpr (std::is_same_v<T, const char *>) {
      return this->kind() == Kind::TEXT ? this->node_->text.c_str() : nullptr;
    } else if constexpr (std::is_same_v<T, std::string>) {
      return this->kind() == Kind::TEXT ? this->node_->text : this->json();
    } else {
      return T(*this);
    }
  }

  template <detail::Plain T>
  operator T() const {
    return this->as<T>();
  }
  template <detail::Plain T>
  T operator|(T fallback) const {
    return this->is<T>() ? this->as<T>() : fallback;
  }
  bool operator==(const char *text) const { return this->kind() == Kind::TEXT && this->node_->text == text; }
  bool operator==(const std::string &text) const { return *this == text.c_str(); }
  template <typename T>
  requires std::is_arithmetic_v<T> bool operator==(T value) const {
    return !this->isNull() && this->number_() == value;
  }
  template <typename T>
  requires std::is_arithmetic_v<T> auto operator<=>(T value) const {
    return this->number_() <=> double(value);
  }

  template <typename T>
  T to() const {
    this->become(T::KIND);
    return T(*this);
  }

  template <typename T>
  bool set(const T &value) const {
    if constexpr (std::is_base_of_v<JsonVariant, T>) {
      this->copy_(value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      auto *node = this->become(std::is_same_v<T, bool>       ? Kind::BOOLEAN
                                : std::is_same_v<T, float>    ? Kind::SINGLE
                                : std::is_floating_point_v<T> ? Kind::DOUBLE
                                                              : Kind::INTEGER);
      if (node != nullptr) node->number = static_cast<double>(value);
      if (node != nullptr && !std::is_floating_point_v<T>) node->integer = static_cast<long long>(value);
    } else if constexpr (detail::Text<T>) {
      if (auto *node = this->become(Kind::TEXT)) node->text.assign(value.c_str(), value.size());
    } else {
      const char *text = value;
      if (auto *node = this->become(text != nullptr ? Kind::TEXT : Kind::NOTHING); node && text) node->text = text;
    }
    return this->node_ != nullptr;
  }

  template <typename T>
  bool add(const T &value) const {
    return this->element_(this->size()).set(value);
  }
  template <typename T>
  T add() const {
    return this->element_(this->size()).to<T>();
  }
  JsonObject createNestedObject() const;
  JsonObject createNestedObject(const std::string &key) const;
  JsonArray createNestedArray(const std::string &key) const;

  static constexpr Kind KIND = Kind::NOTHING;
  Kind kind() const;
  // Empties the value, makes it one of this kind, and adds it to its parent if it was not there.
  detail::Node *become(Kind kind) const;

 protected:
  JsonVariant element_(size_t index) const;
  double number_() const;
  void copy_(const JsonVariant &other) const;
  template <typename T>
  bool fits_() const {
    return this->number_() >= double(std::numeric_limits<T>::min()) &&
           this->number_() <= double(std::numeric_limits<T>::max());
  }
  detail::NodePtr node_;
};

// What `[]` gives: assigning to it writes the value.
class JsonMember : public JsonVariant {
 public:
  JsonMember(const JsonVariant &variant) : JsonVariant(variant) {}
  JsonMember(const JsonMember &) = default;
  JsonMember &operator=(const JsonMember &value) { return this->set(value), *this; }
  template <typename T>
  JsonMember &operator=(const T &value) {
    return this->set(value), *this;
  }
};

template <typename T>
requires std::is_integral_v<T> JsonMember JsonVariant::operator[](T index) const {
  return this->element_(index);
}

struct JsonPair {
  explicit JsonPair(detail::NodePtr node) : node(node) {}
  const std::string &key() const { return this->node->key; }
  JsonVariant value() const { return JsonVariant(this->node); }
  detail::NodePtr node;
};

template <typename Item, detail::Kind Of>
class JsonCollection : public JsonVariant {
  struct Iterator {
    const detail::NodePtr *at;
    Item operator*() const { return Item(*this->at); }
    void operator++() { this->at++; }
    bool operator==(const Iterator &) const = default;
  };

 public:
  static constexpr auto KIND = Of;
  JsonCollection() = default;
  JsonCollection(const JsonVariant &variant) : JsonVariant(variant.kind() == Of ? variant : JsonVariant()) {}
  Iterator begin() const { return {this->node_ ? this->node_->children.data() : nullptr}; }
  Iterator end() const { return {this->begin().at + this->size()}; }
};

class JsonObject : public JsonCollection<JsonPair, detail::Kind::OBJECT> {
  using JsonCollection::JsonCollection;
};
class JsonArray : public JsonCollection<JsonVariant, detail::Kind::ARRAY> {
  using JsonCollection::JsonCollection;
};

class JsonDocument : public JsonVariant {
 public:
  explicit JsonDocument(Allocator * = nullptr);
  JsonDocument(const JsonVariant &value) : JsonDocument() { this->set(value); }
  bool overflowed() const { return false; }
};

using JsonVariantConst = JsonVariant;
using JsonObjectConst = JsonObject;
using JsonArrayConst = JsonArray;
using JsonPairConst = JsonPair;

struct DeserializationError {
  enum Code { Ok, InvalidInput, NoMemory } code;
  explicit operator bool() const { return this->code != Ok; }
  bool operator==(Code other) const { return this->code == other; }
  const char *c_str() const { return this->code == Ok ? "Ok" : "InvalidInput"; }
};

DeserializationError deserializeJson(JsonDocument &document, const std::string &text);
DeserializationError deserializeJson(JsonDocument &document, const void *text, size_t length);
size_t serializeJson(const JsonVariant &value, char *buffer, size_t capacity);
size_t serializeJson(const JsonVariant &value, std::string &text);
size_t measureJson(const JsonVariant &value);

}  // namespace ArduinoJson

using namespace ArduinoJson;
