add_library(weir_storage STATIC
  codec.cpp file_lock.cpp file_system.cpp format.cpp gzip_codec.cpp hit_row.cpp
  local_file_system.cpp paths.cpp snappy_codec.cpp writer_record.cpp)
target_link_libraries(weir_storage PUBLIC weir_core
  PRIVATE Boost::json Crc32c::crc32c Snappy::snappy ZLIB::ZLIB)
