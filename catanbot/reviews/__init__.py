"""Reviews played games by play-outs in the kernel: each seat's chances, its mistakes and its luck."""
