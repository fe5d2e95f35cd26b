add_subdirectory(tracker)

add_library(weir_agent STATIC
  agent.cpp data_folder.cpp plan.cpp
  channel/channels.cpp channel/checkpoint.cpp channel/drain.cpp channel/journal.cpp
  channel/journal_reader.cpp channel/registry.cpp channel/segment.cpp
  http/http_session.cpp http/request_parser.cpp
  net/address.cpp net/tcp_server.cpp net/worker.cpp
  sources/registry.cpp
  sources/beacon/beacon.cpp sources/beacon/hit_line.cpp sources/beacon/query.cpp
  sources/beacon/trusted_proxies.cpp)
target_link_libraries(weir_agent
  PUBLIC weir_interceptors weir_sinks weir_tracker
  PRIVATE Boost::headers)

add_executable(weir-agent command_line.cpp main.cpp)
target_link_libraries(weir-agent PRIVATE weir_agent CLI11::CLI11)
