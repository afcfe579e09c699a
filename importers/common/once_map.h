#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "formats/base/diagnostics.h"

namespace kiln {

// Values that are each worked out once a run, by the first thread to ask. Other keys are not held up meanwhile.
template <class Key, class Value>
class OnceMap {
public:
    // The value lives as long as the map. If `make` throws an Error, every call for that key throws it.
    template <class Make>
    const Value& get(const Key& key, Make make) {
        Slot& slot = slot_of(key);
        const std::lock_guard lock(slot.mutex);
        if (!slot.value && !slot.error) {
            try {
                slot.value.emplace(make());
            } catch (const Error& error) {
                slot.error = error;
            }
        }
        if (slot.error) throw Error(*slot.error);
        return *slot.value;
    }

private:
    struct Slot {
        std::mutex mutex;
        std::optional<Value> value;
        std::optional<Error> error;
    };

    Slot& slot_of(const Key& key) {
        const std::lock_guard lock(mutex_);
        return slots_[key];
    }

    std::mutex mutex_;
    std::map<Key, Slot> slots_;
};

}  // namespace kiln
