qboard_folder_library(io PRIVATE Boost::json yaml-cpp)
set_source_files_properties(io/presets.cpp PROPERTIES COMPILE_DEFINITIONS
                            QBOARD_SOURCE_CONFIGS="${PROJECT_SOURCE_DIR}/configs")

qboard_folder_library(graph PUBLIC qboard_io qboard_numeric)

qboard_folder_library(import PUBLIC qboard_graph qboard_cost PRIVATE ${ONNX_PROTO_LIBRARY} protobuf::libprotobuf)

qboard_folder_library(reference PUBLIC qboard_graph PRIVATE ${OPENBLAS_LIBRARY})

qboard_folder_library(quant PUBLIC qboard_reference)

qboard_folder_library(compiler PUBLIC qboard_graph qboard_cost)

qboard_folder_library(report PUBLIC qboard_io qboard_cost)

qboard_folder_library(runtime PUBLIC qboard_import qboard_quant qboard_compiler qboard_report qboard_board)

qboard_folder_library(explore PUBLIC qboard_runtime)
