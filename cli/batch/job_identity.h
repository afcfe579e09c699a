#pragma once

#include "cli/batch/jobs.h"
#include "cli/build/anchor.h"

// What the cache needs to know of each kind of job.
namespace kiln {

std::string name_of(const ModelJob& job);
std::string name_of(const TextureJob& job);
const std::string& source_of(const ModelJob& job);
const std::string& source_of(const TextureJob& job);

Anchor anchor_of(const ModelJob& job);
Anchor anchor_of(const TextureJob& job);

// The job as it is run.
ModelJob with_absolute_paths(ModelJob job);
TextureJob with_absolute_paths(TextureJob job);

// All but its observations that a job's result follows from, as JobRecord::description. The job's paths are absolute.
std::string describe_job(ModelJob job, const Anchor& anchor);
std::string describe_job(TextureJob job, const Anchor& anchor);

// Whether any change to the job's source is sure to matter, so that its contents may as well be part of the key.
bool uses_whole_source(const ModelJob& job);
bool uses_whole_source(const TextureJob& job);

using PathChange = std::function<std::string(const std::string& path)>;
void change_paths(ModelResult& result, const PathChange& change);
inline void change_paths(TextureResult&, const PathChange&) {}

}  // namespace kiln
