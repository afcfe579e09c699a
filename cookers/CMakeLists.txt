kiln_subfolders(folders .)
kiln_layer(cookers FOLDERS ${folders} USES base image scene pack pack_io runtime
    PRIVATE
        meshoptimizer::meshoptimizer
)

# Highway's headers are enough, and loading its library would add 7 ms to every start.
target_include_directories(kiln_cookers SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
