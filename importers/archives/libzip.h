#pragma once

#include <zip.h>

namespace kiln {

// The functions of libzip, without their prefix.
struct Libzip {
    decltype(&zip_discard) discard = nullptr;
    decltype(&zip_error_fini) error_fini = nullptr;
    decltype(&zip_error_init) error_init = nullptr;
    decltype(&zip_error_strerror) error_strerror = nullptr;
    decltype(&zip_fclose) fclose = nullptr;
    decltype(&zip_file_strerror) file_strerror = nullptr;
    decltype(&zip_fopen_index) fopen_index = nullptr;
    decltype(&zip_fread) fread = nullptr;
    decltype(&zip_get_name) get_name = nullptr;
    decltype(&zip_get_num_entries) get_num_entries = nullptr;
    decltype(&zip_open_from_source) open_from_source = nullptr;
    decltype(&zip_source_buffer_create) source_buffer_create = nullptr;
    decltype(&zip_source_free) source_free = nullptr;
    decltype(&zip_stat_index) stat_index = nullptr;
    decltype(&zip_strerror) strerror = nullptr;
};

// Loaded on first use: with the cryptography that it links, it takes a quarter of a tiny model's whole run. Throws an
// Error if it is not installed.
const Libzip& libzip();

}  // namespace kiln
