/* What the command lends to the plugins that it loads, all of namespace thaw: functions and data,
   const and ref-qualified methods, type information and thread-local wrappers. Then come the hooks
   of a sanitized build. The last line is for a program that is its own plugin. */
{
  _ZN4thaw*;
  _ZN[KRO]4thaw*;
  _ZNK[RO]4thaw*;
  _ZT?N4thaw*;
  __sanitizer_cov_trace_*;
  __tsan_on_report;
  __ubsan_on_report;
  thaw_plugin_bundle;
};
