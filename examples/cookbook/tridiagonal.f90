! Two ways to solve a tridiagonal system. Row i is lower(i), diagonal(i), upper(i). The solution
! replaces b. info is 0, or the row whose pivot is zero.

! Elimination from the top. It destroys diagonal.
subroutine old_solve(n, lower, diagonal, upper, b, info)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: lower(n), upper(n)
  double precision, intent(inout) :: diagonal(n), b(n)
  integer, intent(out) :: info
  integer :: i

  do info = 1, n
    if (diagonal(info) == 0) return
    if (info == n) exit
    b(info + 1) = b(info + 1) - lower(info + 1) / diagonal(info) * b(info)
    diagonal(info + 1) = diagonal(info + 1) - lower(info + 1) / diagonal(info) * upper(info)
  end do
  b(n) = b(n) / diagonal(n)
  do i = n - 1, 1, -1
    b(i) = (b(i) - upper(i) * b(i + 1)) / diagonal(i)
  end do
  info = 0
end subroutine

! Elimination from the bottom, with one division a row.
subroutine new_solve(n, lower, diagonal, upper, b, work, info)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: lower(n), diagonal(n), upper(n)
  double precision, intent(inout) :: b(n)
  double precision, intent(out) :: work(n)
  integer, intent(out) :: info
  double precision :: pivot, inverse
  integer :: i

  do info = n, 1, -1
    pivot = diagonal(info)
    if (info < n) then
      pivot = pivot - upper(info) * work(info + 1)
      b(info) = b(info) - upper(info) * b(info + 1)
    end if
    if (pivot == 0) return
    inverse = 1 / pivot
    work(info) = lower(info) * inverse
    b(info) = b(info) * inverse
  end do
  do i = 2, n
    b(i) = b(i) - work(i) * b(i - 1)
  end do
  info = 0
end subroutine
