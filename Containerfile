# An image that holds Ingot and the compilers for a Mac project. docs/installing.md shows its use.

FROM docker.io/library/debian:12 AS build
WORKDIR /ingot
COPY . .
RUN ./dev package

FROM docker.io/library/debian:12
# `ingot env` uses these tools. A project that uses Accelerate also needs libopenblas-dev.
RUN --mount=type=bind,from=build,source=/ingot/build/packages,target=/packages \
    apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      /packages/ingot_*.deb \
      clang-22 cmake g++ libc++-22-dev libc++abi-22-dev lld-22 make pkgconf && \
    rm -rf /var/lib/apt/lists/*
WORKDIR /project
CMD ["bash"]
