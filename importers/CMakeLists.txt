kiln_subfolders(folders .)
list(FILTER folders EXCLUDE REGEX "/assimp/worker$")
kiln_layer(importers FOLDERS ${folders} USES base image scene
    PRIVATE
        BZip2::BZip2
        FastFloat::fast_float
        PkgConfig::stb
        TIFF::TIFF
        ZLIB::ZLIB
)

# libzip is loaded on first use, by its name with the major version.
file(REAL_PATH ${pkgcfg_lib_libzip_zip} libzip_file)
string(REGEX MATCH "libzip\\.so(\\.[0-9]+)?" libzip_name ${libzip_file})
cmake_path(GET libzip_file PARENT_PATH libzip_folder)
set_property(SOURCE archives/libzip.cpp PROPERTY COMPILE_DEFINITIONS
    KILN_LIBZIP_NAME="${libzip_name}" KILN_LIBZIP_FOLDER="${libzip_folder}")
set_property(SOURCE archives/libzip.cpp archives/zip_archive.cpp PROPERTY INCLUDE_DIRECTORIES ${libzip_INCLUDE_DIRS})

# The only program that links Assimp. Whatever imports a model runs it, so it must lie in the same folder.
add_executable(kiln-import)
kiln_sources(kiln-import assimp/worker)
target_link_libraries(kiln-import PRIVATE kiln::importers assimp::assimp nlohmann_json::nlohmann_json)
