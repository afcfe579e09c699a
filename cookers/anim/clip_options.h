#pragma once

namespace kiln {

// A distance, given in model units or as a percentage of the longest side of the model's bounds.
struct ClipError {
    double amount = 0.01;
    bool is_percentage = true;
};

struct ClipOptions {
    ClipError error;  // the most that storing a clip may move a vertex
};

}  // namespace kiln
