#pragma once

#include "cli/batch/pack_builder.h"

// A run's diagnostics in the forms that CI servers read.
namespace kiln {

struct CiReports {
    bool github = false;
    std::string junit;  // a file, or empty
};

std::vector<Option> ci_report_flags();
// Also reads the environment. Throws a UsageError.
CiReports read_ci_reports(const Arguments& arguments);

// Covers all that the console has reported. Returns false, having said why, if a file could not be written.
bool write_ci_reports(const CiReports& wanted, std::span<const PackReport> reports, Console& console);

// One workflow command, with its line end. Paths are made relative to `checkout`.
std::string github_annotation(const Diagnostic& diagnostic, const std::string& checkout);
// A test suite for each pack, with a case for each asset and one for the pack as a whole. Those of `diagnostics` that
// no pack holds get a suite of their own.
std::string junit_xml(std::span<const PackReport> reports, std::span<const Diagnostic> diagnostics);

}  // namespace kiln
