# Fills a wheel from the finished build in INGOT_BUILD, so that nothing is compiled a second time.
cmake_minimum_required(VERSION 3.25)
project(IngotWheel NONE)
install(SCRIPT ${INGOT_BUILD}/cmake_install.cmake ALL_COMPONENTS)
