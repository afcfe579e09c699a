kiln_subfolders(folders .)
list(FILTER folders EXCLUDE REGEX "/assimp/worker$")
kiln_layer(importers FOLDERS ${folders} USES base image scene
    PRIVATE
        BZip2::BZip2
        FastFloat::fast_float
        PkgConfig::libzip
        PkgConfig::stb
        TIFF::TIFF
        ZLIB::ZLIB
)

# The only program that links Assimp. Whatever imports a model runs it, so it must lie in the same folder.
add_executable(kiln-import)
kiln_sources(kiln-import assimp/worker)
target_link_libraries(kiln-import PRIVATE kiln::importers assimp::assimp nlohmann_json::nlohmann_json)
