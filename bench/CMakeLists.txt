find_package(benchmark REQUIRED)
add_executable(terminal_bench terminal_bench.cpp)
target_link_libraries(terminal_bench PRIVATE segue_pty benchmark::benchmark)
