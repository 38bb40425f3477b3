cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FITCL REQUIRED IMPORTED_TARGET fitcl)

add_executable(consumer main.c)
target_link_libraries(consumer PkgConfig::FITCL)
