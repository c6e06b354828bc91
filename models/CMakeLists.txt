qboard_folder_library(numeric PRIVATE PkgConfig::HIGHWAY)

qboard_folder_library(isa PUBLIC qboard_numeric)

qboard_folder_library(cost PUBLIC qboard_isa)

qboard_folder_library(fabric PUBLIC qboard_cost PkgConfig::SYSTEMC)

qboard_folder_library(units PUBLIC qboard_fabric)

qboard_folder_library(board PUBLIC qboard_units)
