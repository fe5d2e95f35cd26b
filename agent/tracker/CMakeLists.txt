set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS weir.js a.html b.html)
file(READ weir.js script)
file(READ a.html sample_page_a)
file(READ b.html sample_page_b)

# Visitors get the script without its indentation and whole-line comments.
string(REGEX REPLACE "\n *(//|/\\*\\*|\\*)[^\n]*" "" script "\n${script}")
string(REGEX REPLACE "\n[\n ]*" "\n" script "${script}")
string(STRIP "${script}" script)

configure_file(assets.cpp.in assets.cpp @ONLY)
file(CONFIGURE OUTPUT weir.js CONTENT "@script@" @ONLY)
add_library(weir_tracker STATIC ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
