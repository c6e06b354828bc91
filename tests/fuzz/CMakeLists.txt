# Needs Clang. scripts/fuzz.sh sets the flags that instrument the libraries.
foreach(reader npy safetensors yaml onnx topology)
    add_executable(fuzz_${reader} readers.cpp)
    target_compile_definitions(fuzz_${reader} PRIVATE QBOARD_FUZZ_READER=fuzz_${reader})
    target_link_libraries(fuzz_${reader} PRIVATE qboard_import)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
endforeach()
