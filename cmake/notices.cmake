# Installs the licence notices of the libraries whose code is in Ingot's binaries, as their Debian
# packages have them. NVTX's headers carry their own.

set(notices ${CMAKE_INSTALL_DATADIR}/doc/ingot/licenses)
foreach(package
    libclang-22-dev libclc-22 libcli11-dev libexpected-dev libfmt-dev libprotozero-dev libstb-dev
    libutfcpp-dev libxxhash-dev libzstd-dev llvm-22-dev nlohmann-json3-dev)
  file(REAL_PATH ${CMAKE_SYSROOT}/usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${notices} RENAME ${package}.txt OPTIONAL)
endforeach()
# Those notices refer to these texts by name.
foreach(licence Apache-2.0 BSD CC0-1.0)
  install(FILES /usr/share/common-licenses/${licence} DESTINATION ${notices} OPTIONAL)
endforeach()
