# Written by `thaw promote`. Name this file in THAW_ROUTES_FILE.
# Once you edit it, promote leaves it alone. Checksum: fe1795de38e4baf193f275afaa401ffc
format: 1
build: "c1dd7307ffcebbd401aa947183d493b1"
routes:
  grown/twice:cpu:float32:
    route: small+blocked@256
    reason: "2 of 3 kernels pass check, and each size has the fastest of those; hasty is out, as check says native_wrong: native leaves an element unwritten"
    declaration: "bd47d8890a9fae26"
    # evidence: {file: "ops.yaml", build: "c1dd7307ffcebbd401aa947183d493b1"}
