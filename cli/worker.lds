/* What a Python calls, and what the plugins that it loads take from the runtime. The C++ library
   and the CUDA runtime stay hidden, so that neither is confused with another extension's. */
{
  global:
    thawpy_*;
    _ZN4thaw*;
    _ZN[KRO]4thaw*;
    _ZNK[RO]4thaw*;
    _ZT?N4thaw*;
  local:
    *;
};
