add_library(weir_config STATIC
  component_type.cpp problems.cpp properties.cpp section.cpp substitution.cpp tree.cpp values.cpp yaml.cpp)
target_link_libraries(weir_config PUBLIC weir_core PRIVATE Boost::headers yaml-cpp::yaml-cpp)
