find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include(doctest)

add_library(test_support STATIC
  support/files.cpp support/http_client.cpp support/main.cpp support/pipeline.cpp
  support/process.cpp support/running_agent.cpp support/simulated_disk.cpp)
target_link_libraries(test_support PUBLIC weir_agent doctest::doctest rapidcheck ZLIB::ZLIB)
target_compile_definitions(test_support PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  WEIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  WEIR_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# One program for each folder of tests; each case is a test of its own, named FOLDER: CASE.
function(add_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  doctest_discover_tests(${folder}_tests TEST_PREFIX "${folder}: " PROPERTIES TIMEOUT 600)
endfunction()

add_suite(core)
add_suite(config)
add_suite(storage)
add_suite(interceptors)
add_suite(sinks)
add_suite(agent)
add_suite(catalog weir_catalog weir_sample hwy::hwy)
add_suite(programs)
add_suite(docs weir_catalog)
add_dependencies(programs_tests weir-agent weir-catalog weir-sample)

add_test(NAME tracker
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/agent/tracker_test.mjs ${PROJECT_BINARY_DIR}/agent/tracker/weir.js)
