kiln_subfolders(folders .)
kiln_layer(importers FOLDERS ${folders} USES base image scene
    PRIVATE
        FastFloat::fast_float
        PkgConfig::libzip
        PkgConfig::stb
        TIFF::TIFF
        ZLIB::ZLIB
)
