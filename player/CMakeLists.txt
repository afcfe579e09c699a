kiln_layer(runtime FOLDERS runtime USES pack)
