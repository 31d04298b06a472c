exports_files([
    "binaries.py",
    "build_wheel.py",
])
