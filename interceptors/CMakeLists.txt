add_library(weir_interceptors STATIC host.cpp registry.cpp static.cpp timestamp.cpp)
target_link_libraries(weir_interceptors PUBLIC weir_core weir_config)
