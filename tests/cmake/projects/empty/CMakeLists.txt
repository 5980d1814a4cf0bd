# What every other project starts with.
cmake_minimum_required(VERSION 3.25)
project(empty LANGUAGES CXX CUDA)

find_package(Threads REQUIRED)
