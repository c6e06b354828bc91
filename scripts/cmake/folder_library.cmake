# Installs a library as qboard::NAME, in the package's component `models` or `sim`.
function(qboard_export target name)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME component)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT qboard-${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/qboard)
endfunction()

# Makes the static library qboard_FOLDER from a folder's sources. Further arguments go to target_link_libraries.
function(qboard_folder_library folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_library(qboard_${folder} STATIC ${sources})
    target_include_directories(qboard_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    target_link_libraries(qboard_${folder} ${ARGN} PRIVATE fmt::fmt)
    target_compile_features(qboard_${folder} PUBLIC cxx_std_20)
    qboard_export(qboard_${folder} ${folder})
endfunction()
