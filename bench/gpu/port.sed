# Makes CUDA of a file of the corpus, with the changes that its author would make.

# kernel.cu includes the headers.
/^#include/d

# Functions and tables go to the device.
s/^static /static __device__ /
s/^\w+ fitness\(/static __device__ __forceinline__ &/

# Allocations and arrays of variable length become arrays of constant length.
s/(\w+) \*(\w+) = malloc(\(.*\));/\1 \2[\3 \/ sizeof(\1)];/
/^ +free\(/d
/^ +return/!{
    /^ +\w+ \w+\[[^]]*\bn\b/s/\bn\b/CORPUS_GENES/g
}
