# SystemC puts its version, and the C++ standard that it was built with, into a symbol's name. Sets `result` to that
# name, such as sc_api_version_2_3_4_cxx201703L, for the library that pkg-config has found.
function(qboard_systemc_api result)
    list(GET SYSTEMC_LINK_LIBRARIES 0 library)
    set(pattern "sc_api_version_[0-9_]+cxx[0-9]+L")
    file(STRINGS ${library} symbol REGEX ${pattern} LIMIT_COUNT 1)
    string(REGEX MATCH ${pattern} api "${symbol}")
    set(${result} "${api}" PARENT_SCOPE)
endfunction()
