#pragma once

#include <gmock/gmock.h>

#include "formats/base/input_limits.h"
#include "formats/scene/scene_pose.h"
#include "tests/support/importing.h"

namespace kiln::test {

// The text starts on line 2.
inline std::string vrml1_file(std::string_view text) {
    return fmt::format("#VRML V1.0 ascii\n{}", text);
}
inline std::string vrml97_file(std::string_view text) {
    return fmt::format("#VRML V2.0 utf8\n{}", text);
}

inline Imported import_vrml_text(const std::string& file, Files others = {}, const ImportOptions& options = {}) {
    others["a.wrl"] = file;
    return import_files(others, "a.wrl", options);
}
inline Imported import_vrml1(std::string_view text, Files others = {}) {
    return import_vrml_text(vrml1_file(text), std::move(others));
}
inline Imported import_vrml97(std::string_view text, Files others = {}) {
    return import_vrml_text(vrml97_file(text), std::move(others));
}

// "code@line" of the error that importing gives.
inline std::string vrml_error(const std::string& file, Files others = {}, const ImportOptions& options = {}) {
    const Diagnostic error = error_of([&] { import_vrml_text(file, others, options); });
    return fmt::format("{}@{}", error.code, error.location.line);
}

inline std::vector<std::string> vrml_warnings(const Imported& imported) {
    std::vector<std::string> warnings;
    for (const Diagnostic& each : imported.diagnostics.all()) {
        if (each.severity == Severity::warning) warnings.push_back(counted_message(each));
    }
    return warnings;
}

template <class Value>
std::vector<Value> corner_values(const Attribute<Value>& attribute) {
    std::vector<Value> values;
    for (const std::uint32_t index : attribute.indices) values.push_back(attribute.values.at(index));
    return values;
}

MATCHER_P(IsAt, expected, "") {
    *result_listener << "which is at";
    for (int i = 0; i < arg.length(); ++i) *result_listener << ' ' << arg[i];
    return glm::distance(arg, expected) < 1e-4F;
}

}  // namespace kiln::test
