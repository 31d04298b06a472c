! The product of kernels.c, with the interface of sgemm.
subroutine gemm(transa, m, n, k, alpha, a, lda, b, ldb, c, ldc)
  use kinds
  implicit none
  character(len=*) :: transa
  integer :: m, n, k, lda, ldb, ldc
  real(single) :: alpha, a(lda, *), b(ldb, *), c(ldc, *)

  if (len(transa) /= 1) error stop "wrong hidden length"
  if (transa == 'T') then
    c(:m, :n) = alpha * matmul(transpose(a(:k, :m)), b(:k, :n))
  else
    c(:m, :n) = alpha * matmul(a(:m, :k), b(:k, :n))
  end if
end

! Solves a diagonal system, and destroys d. As in LAPACK, info is the place of a zero pivot.
subroutine divide(n, d, b, incb, order, work, info)
  implicit none
  integer, intent(in) :: n, incb
  double precision :: d(n), b(*), work(n)
  integer :: order(n), i
  integer(8), intent(out) :: info

  info = findloc(d, 0d0, 1)
  if (info /= 0) return
  order = [(1 + (i - 1) * incb, i = 1, n)]
  work = b(order) / d
  b(order) = work
  d = 0
end
