kiln_subfolders(folders .)
kiln_layer(cookers FOLDERS ${folders} USES base image scene pack pack_io
    PRIVATE
        meshoptimizer::meshoptimizer
)
