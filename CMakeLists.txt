cmake_minimum_required(VERSION 3.25)
project(kiln VERSION 0.1.0 DESCRIPTION "An offline asset pipeline for games" LANGUAGES C CXX)

option(KILN_PLAYER "Build the OpenGL renderer and kiln-play" ON)
option(KILN_TESTS "Build the tests" OFF)
option(KILN_WERROR "Treat compiler warnings as errors" OFF)
option(KILN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Compiler.cmake)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(formats)
add_subdirectory(importers)
add_subdirectory(cookers)
add_subdirectory(cli)
add_subdirectory(player)

if(KILN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
