{
  global:
    TH*;
    state;
  local:
    *;
};
