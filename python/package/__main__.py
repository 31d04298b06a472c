"""`python -m thaw` is the thaw command."""

from ._command import main

main()
