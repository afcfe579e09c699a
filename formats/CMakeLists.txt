kiln_layer(base FOLDERS base
    PUBLIC fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash TBB::tbb Threads::Threads PkgConfig::utf8proc ${CMAKE_DL_LIBS})

kiln_subfolders(image_folders image)
kiln_layer(image FOLDERS ${image_folders} USES base
    PRIVATE astcenc::astcenc PkgConfig::deflate PkgConfig::zstd TIFF::TIFF)
target_compile_options(kiln_image PRIVATE -ftree-vectorize)

kiln_layer(scene FOLDERS scene USES base image PUBLIC glm::glm)

kiln_layer(pack FOLDERS pack)

kiln_layer(pack_io FOLDERS pack/io USES base pack PRIVATE meshoptimizer::meshoptimizer PkgConfig::zstd)

kiln_layer(export FOLDERS export export/gltf USES base image pack runtime)
