# Needs Clang. scripts/fuzz.sh sets the flags that instrument the libraries.
add_executable(fuzz_readers readers.cpp)
target_link_libraries(fuzz_readers PRIVATE qboard_import)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
