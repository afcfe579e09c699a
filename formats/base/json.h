#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace kiln {

// A JSON value to be written. It keeps the JSON library, which is slow to compile, behind one source file.
class Json {
public:
    using Array = std::vector<Json>;
    using Object = std::vector<std::pair<std::string, Json>>;  // in the order written
    using Value = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, Array, Object>;

    Json();
    Json(bool value);
    Json(std::int64_t value);
    template <std::integral Integer>
    Json(Integer value) : Json(static_cast<std::int64_t>(value)) {}
    Json(float value);  // written with the fewest digits that give the same float
    Json(double value);
    Json(std::string_view text);
    Json(const std::string& text) : Json(std::string_view(text)) {}
    Json(const char* text) : Json(std::string_view(text)) {}
    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(Json other) noexcept;
    ~Json();

    static Json object(Object members = {});
    static Json array(Array items = {});
    template <class Range>
    static Json array_of(const Range& items) {
        return array(Array(items.begin(), items.end()));
    }

    // For an object: adds or replaces a member.
    Json& set(std::string_view key, Json member);
    // For an array.
    void push(Json item);

    const Value& value() const { return value_; }

    // Broken UTF-8 becomes U+FFFD, and a number that is not finite becomes null.
    std::string compact() const;
    std::string pretty() const;

private:
    Value value_;
};

}  // namespace kiln
