#include "importers/archives/libzip.h"

#include "formats/base/diagnostics.h"
#include "formats/base/shared_library.h"

namespace kiln {
namespace {

Libzip load_libzip() {
    SharedLibrary library({KILN_LIBZIP_NAME, KILN_LIBZIP_FOLDER "/" KILN_LIBZIP_NAME});
    Libzip zip;
    library.bind(zip.discard, "zip_discard");
    library.bind(zip.error_fini, "zip_error_fini");
    library.bind(zip.error_init, "zip_error_init");
    library.bind(zip.error_strerror, "zip_error_strerror");
    library.bind(zip.fclose, "zip_fclose");
    library.bind(zip.file_strerror, "zip_file_strerror");
    library.bind(zip.fopen_index, "zip_fopen_index");
    library.bind(zip.fread, "zip_fread");
    library.bind(zip.get_name, "zip_get_name");
    library.bind(zip.get_num_entries, "zip_get_num_entries");
    library.bind(zip.open_from_source, "zip_open_from_source");
    library.bind(zip.source_buffer_create, "zip_source_buffer_create");
    library.bind(zip.source_free, "zip_source_free");
    library.bind(zip.stat_index, "zip_stat_index");
    library.bind(zip.strerror, "zip_strerror");
    if (!library.is_whole()) fail({}, "no-library", "reading an archive needs {}; install libzip", KILN_LIBZIP_NAME);
    return zip;
}

}  // namespace

const Libzip& libzip() {
    static const Libzip zip = load_libzip();
    return zip;
}

}  // namespace kiln
