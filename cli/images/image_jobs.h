#pragma once

#include "cli/batch/jobs.h"
#include "cli/images/image_file.h"
#include "cli/images/model_islands.h"
#include "formats/base/files.h"

namespace kiln {

// One output of `kiln image`.
struct ImageJob {
    std::string name;
    std::string source;
    std::string output;
    ImageExpression image;
    TextureOptions options;
};

// What the jobs of one run have in common.
struct ImageRun {
    Workspace& workspace;
    const ModelIslands& islands;
    ImageFileOptions file;
    PictureDepth depth;
    bool strict = false;
};

struct ImageJobResult {
    JobOutcome outcome;
    std::unique_ptr<OutputFile> file;  // written, and waiting to be committed; null if the job failed
    std::string description;
};

// Throws a UsageError if the file cannot hold what the options ask for.
void check_options_suit_file(const TextureOptions& options, ImageFileType type);

ImageJobResult run_image_job(const ImageRun& run, const ImageJob& job);

}  // namespace kiln
