#pragma once

#include "importers/common/import_context.h"
#include "importers/common/once_map.h"

namespace kiln::idtech {

// Answers about the files that many jobs need. Each is worked out once a run, and every job that gets it depends on
// what that took and sees its warnings, as if it had done the work itself.
template <class Key, class Value>
class SharedAnswers {
public:
    // `make` takes a FileSource and a Diagnostics, and must use no others.
    template <class Make>
    const Value& get(ImportContext& context, const Key& key, Make make) {
        const Answer& answer = answers_.get(key, [&] {
            Answer made;
            FileSource files(context.run.tree(), &made.observations);
            made.value = make(files, made.diagnostics);
            return made;
        });
        for (const auto& [question, hash] : answer.observations) context.files.record(question, hash);
        context.diagnostics.add(answer.diagnostics);
        return answer.value;
    }

private:
    struct Answer {
        Value value;
        Observations observations;
        Diagnostics diagnostics;
    };

    OnceMap<Key, Answer> answers_;
};

}  // namespace kiln::idtech
