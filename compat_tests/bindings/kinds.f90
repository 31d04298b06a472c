module kinds
  integer, parameter :: single = kind(1.0)
end
