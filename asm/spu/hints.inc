# Pairs of instructions, and the targets of hinted branches.

.macro paired
    .balign 8
.endm

# Starts code that a hinted branch leads to. Without the two hbrp the SPU can hang.
.macro hinted_target label
    paired
\label:
    nop
    hbrp
    nop
    lnop
    nop
    hbrp
.endm
