"""What the test scripts share: `compiler` runs hlspv, and `gpu` runs its modules on lavapipe."""
