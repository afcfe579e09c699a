#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

#include "formats/base/aggregate_fields.h"
#include "formats/base/byte_reader.h"
#include "formats/base/byte_writer.h"

// Values as bytes, for another process or a cache: numbers, enums, GLM's types, strings, Blobs, plain structs, and
// vectors, arrays, pairs, optionals, maps and shared_ptrs of those. A struct's fields are found by the compiler, so a
// new one is never forgotten. The bytes carry no names or version: only the same build can read them back.
namespace kiln {
namespace wire {

template <class Type, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class Type>
inline constexpr bool is_array = false;
template <class Item, std::size_t Size>
inline constexpr bool is_array<std::array<Item, Size>> = true;

template <class Type>
concept Number = std::is_arithmetic_v<Type> && !std::is_same_v<Type, bool>;

// Has no padding and no invalid bit pattern, so it is copied as it lies: a number, or a vector or matrix of GLM's.
template <class Type>
concept Flat = Number<Type> || (Number<typename Type::value_type> && std::is_trivially_copyable_v<Type> &&
                                requires { Type::length(); });

class Writer {
public:
    template <class Value>
    void write(const Value& value) {
        if constexpr (Flat<Value> || std::is_enum_v<Value> || std::is_same_v<Value, bool>) {
            out_.record(value);
        } else if constexpr (std::is_same_v<Value, Blob>) {
            write_list(value.bytes());
        } else if constexpr (is_a<Value, std::basic_string> || is_a<Value, std::vector> || is_a<Value, std::map>) {
            write_list(value);
        } else if constexpr (is_array<Value>) {
            for (const auto& item : value) write(item);
        } else if constexpr (is_a<Value, std::optional>) {
            write(value.has_value());
            if (value) write(*value);
        } else if constexpr (is_a<Value, std::pair>) {
            write(value.first);
            write(value.second);
        } else if constexpr (is_a<Value, std::shared_ptr>) {
            write_shared(value);
        } else {
            static_assert(std::is_aggregate_v<Value>, "this type cannot be written");
            std::apply([this](const auto&... fields) { (this->write(fields), ...); }, fields_of(value));
        }
    }

    Bytes take() { return out_.take(); }

private:
    template <class List>
    void write_list(const List& list) {
        out_.u64(list.size());
        if constexpr (Flat<typename List::value_type>) {
            out_.bytes(bytes_of(list));
        } else {
            for (const auto& item : list) write(item);
        }
    }

    // Targets are numbered from 1 as they appear, and each is written once. 0 is null.
    template <class Target>
    void write_shared(const std::shared_ptr<Target>& pointer) {
        if (!pointer) return out_.u64(0);
        const auto [entry, is_new] = shared_.try_emplace({pointer.get(), typeid(Target)}, shared_.size() + 1);
        out_.u64(entry->second);
        if (is_new) write(*pointer);
    }

    ByteWriter out_;
    std::map<std::pair<const void*, std::type_index>, std::uint64_t> shared_;
};

class Reader {
public:
    Reader(const Blob& bytes, std::string origin) : bytes_(bytes), in_(bytes.bytes(), std::move(origin)) {}

    template <class Value>
    void read(Value& value) {
        if constexpr (Flat<Value>) {
            std::memcpy(static_cast<void*>(&value), in_.bytes(sizeof(Value)).data(), sizeof(Value));
        } else if constexpr (std::is_same_v<Value, bool>) {
            const std::uint8_t stored = in_.u8();
            require(stored <= 1);
            value = stored == 1;
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(next<std::underlying_type_t<Value>>());
            if constexpr (requires { Value::count; }) require(value < Value::count);
        } else if constexpr (std::is_same_v<Value, Blob>) {
            const std::size_t size = in_.bytes(in_.u64()).size();
            value = bytes_.slice(in_.position() - size, size);
        } else if constexpr (std::is_same_v<Value, std::string>) {
            value = as_text(in_.bytes(in_.u64()));
        } else if constexpr (is_a<Value, std::vector>) {
            read_vector(value);
        } else if constexpr (is_a<Value, std::map>) {
            read_map(value);
        } else if constexpr (is_array<Value>) {
            for (auto& item : value) read(item);
        } else if constexpr (is_a<Value, std::optional>) {
            value.reset();
            if (next<bool>()) value = next<typename Value::value_type>();
        } else if constexpr (is_a<Value, std::pair>) {
            read(value.first);
            read(value.second);
        } else if constexpr (is_a<Value, std::shared_ptr>) {
            read_shared(value);
        } else {
            static_assert(std::is_aggregate_v<Value>, "this type cannot be read");
            require(++depth_ <= deepest);
            std::apply([this](auto&... fields) { (this->read(fields), ...); }, fields_of(value));
            --depth_;
        }
    }

    template <class Value>
    Value next() {
        Value value{};
        read(value);
        return value;
    }

    void expect_end() const { require(in_.at_end()); }

private:
    static constexpr int deepest = 1024;  // structs within structs, which a recursive type leaves to the data

    void require(bool holds) const {
        if (!holds) fail(in_.here(), "damaged", "the stored value is damaged, or from another build of kiln");
    }

    template <class Item>
    void read_vector(std::vector<Item>& items) {
        const std::size_t count = in_.checked_count(in_.u64(), 1, "items");
        if constexpr (Flat<Item>) {
            items = in_.records<Item>(count, "items");
        } else {
            items.clear();  // and not reserved: an item may take far more memory than bytes
            for (std::size_t i = 0; i < count; ++i) items.push_back(next<Item>());
        }
    }

    template <class Map>
    void read_map(Map& map) {
        map.clear();
        for (std::size_t left = in_.checked_count(in_.u64(), 1, "entries"); left > 0; --left) {
            require(map.insert(next<std::pair<typename Map::key_type, typename Map::mapped_type>>()).second);
        }
    }

    template <class Target>
    void read_shared(std::shared_ptr<Target>& pointer) {
        using Plain = std::remove_const_t<Target>;
        const std::uint64_t number = in_.u64();
        pointer = nullptr;
        if (number == 0) return;
        if (number == shared_.size() + 1) {
            shared_.emplace_back(nullptr, typeid(Plain));  // null until it is whole, which refuses a cycle
            std::shared_ptr<void> target = std::make_shared<Plain>(next<Plain>());
            shared_[number - 1].first = std::move(target);
        }
        require(number <= shared_.size() && shared_[number - 1].first && shared_[number - 1].second == typeid(Plain));
        pointer = std::static_pointer_cast<Plain>(shared_[number - 1].first);
    }

    Blob bytes_;
    ByteReader in_;
    int depth_ = 0;
    std::vector<std::pair<std::shared_ptr<void>, std::type_index>> shared_;
};

}  // namespace wire

// Equal values give equal bytes, if their shared_ptrs are shared alike.
template <class Value>
Bytes to_wire(const Value& value) {
    wire::Writer writer;
    writer.write(value);
    return writer.take();
}

// Throws an Error at `origin` unless the bytes are exactly one Value. An enum is held to its range only if it ends in
// `count`. Blobs in the result share the memory of `bytes`.
template <class Value>
Value from_wire(const Blob& bytes, std::string origin) {
    wire::Reader reader(bytes, std::move(origin));
    auto value = reader.next<Value>();
    reader.expect_end();
    return value;
}

}  // namespace kiln
