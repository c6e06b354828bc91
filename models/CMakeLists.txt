qboard_folder_library(numeric PRIVATE PkgConfig::HIGHWAY)

qboard_folder_library(isa PUBLIC qboard_numeric)

qboard_folder_library(cost PUBLIC qboard_isa)

qboard_folder_library(fabric PUBLIC qboard_cost PkgConfig::SYSTEMC)
# With this, code of any C++ standard links to SystemC.
if(QBOARD_SYSTEMC_API MATCHES "cxx([0-9]+L)")
    target_compile_definitions(qboard_fabric PUBLIC SC_CPLUSPLUS=${CMAKE_MATCH_1})
endif()

qboard_folder_library(units PUBLIC qboard_fabric)

qboard_folder_library(board PUBLIC qboard_units)
