# Arithmetic modulo p = 2^255 - 19 on four elements at once, one in each word of a register.
#
# An element is 20 signed limbs of radix 2^13, so that 2^260 = 608. It takes a bank of ten
# registers: pair i holds limb 2i in its low halfword and limb 2i + 1 in its high one. The
# multiplier reads either half, and one instruction adds or masks two limbs.
#
#   product   what `multiply` and `square` yield: limbs in 0..8191, give or take 64
#   factor    what they accept: a product, a sum less 32p, a difference, or an `add_multiple`
#
# crates/spu-sim/tests/x25519 mirrors each macro and proves over intervals that nothing overflows.
# An even-pipe instruction that follows `paired` issues together with the odd-pipe one after it.

    .equ LINK, 0
    .equ CURSOR, 1
    .equ REMAINING, 2
    .equ CHOICE, 3

# Every macro may overwrite these.
    .equ COLUMN, 4                  # 39 sums of products
    .equ CARRY, COLUMN + 20         # 4, once the upper columns are folded
    .equ OTHER, 43                  # a bank
    .equ DIFFERENCE, 53             # a bank

    .equ BANK_0, 63
    .equ BANK_1, 73
    .equ BANK_2, 83
    .equ BANK_3, 93
    .equ BANK_4, 103

    .equ ZERO, 113
    .equ LIMB_MASK, 114
    .equ PAIR_MASK, 115
    .equ LOW_HALVES, 116            # shuffles: the first operand's halves go above the second's
    .equ HIGH_HALVES, 117
    .equ EXCHANGE_HALVES, 118
    .equ FOLD_LOW, 119              # 608
    .equ FOLD_HIGH, 120             # 608 * 2^(16 - 13)
    .equ BIAS, 121                  # 2: pair 0 of 32p, and its other pairs
    .equ A24_BIAS, 123              # 2: these five are zero in lanes that `add_multiple` skips
    .equ A24_LOW, 125
    .equ A24_HIGH, 126
    .equ A24_TOP, 127

    .section .rodata
    .balign 16
low_halves:      .long 0x02031213, 0x06071617, 0x0a0b1a1b, 0x0e0f1e1f
high_halves:     .long 0x00011011, 0x04051415, 0x08091819, 0x0c0d1c1d
exchange_halves: .long 0x02030001, 0x06070405, 0x0a0b0809, 0x0e0f0c0d
    .text

    .include "hints.inc"

# `a24_lanes` has a bit for each byte of the lanes in which `add_multiple` acts.
.macro set_field_constants a24_lanes
    il      $(ZERO), 0
    il      $(LIMB_MASK), 8191
    ilh     $(PAIR_MASK), 8191
    lqa     $(LOW_HALVES), low_halves
    lqa     $(HIGH_HALVES), high_halves
    lqa     $(EXCHANGE_HALVES), exchange_halves
    ilh     $(FOLD_LOW), 608
    ilh     $(FOLD_HIGH), 608 * 8
    ilhu    $(BIAS), 8191
    iohl    $(BIAS), 8192 - 608
    ilh     $(BIAS + 1), 8191
    # 121666 = 15 * 2^13 - 1214.
    ilh     $(A24_LOW), (-1214 * 8) & 0xffff
    ilh     $(A24_HIGH), 15 * 8
    ilh     $(A24_TOP), 15 * 608
    fsmbi   $(OTHER), \a24_lanes
    and     $(A24_BIAS), $(BIAS), $(OTHER)
    and     $(A24_BIAS + 1), $(BIAS + 1), $(OTHER)
    .irp constant, A24_LOW, A24_HIGH, A24_TOP
    and     $(\constant), $(\constant), $(OTHER)
    .endr
.endm

.macro set_small out, value
    il      $(\out), \value
    .irp p, 1,2,3,4,5,6,7,8,9
    il      $(\out + \p), 0
    .endr
.endm

.macro load_element out, address
    .irp p, 0,1,2,3,4,5,6,7,8,9
    lqa     $(\out + \p), \address + 16 * \p
    .endr
.endm

.macro store_element in, address
    .irp p, 0,1,2,3,4,5,6,7,8,9
    stqa    $(\in + \p), \address + 16 * \p
    .endr
.endm

# out = `set` in the lanes where CHOICE is all ones, and `clear` elsewhere.
.macro select out, clear, set
    .irp p, 0,1,2,3,4,5,6,7,8,9
    selb    $(\out + \p), $(\clear + \p), $(\set + \p), $(CHOICE)
    .endr
.endm

# out = a - b, from products to a factor.
.macro subtract out, a, b
    .irp p, 0,1,2,3,4,5,6,7,8,9
    sfh     $(\out + \p), $(\b + \p), $(\a + \p)
    .endr
.endm

# (x, z) = (x + z - 32p, x - z), from products to factors. Each limb of 32p is near 2^13, which
# centres the sum on zero.
.macro butterfly x, z
    .irp p, 0,1,2,3,4,5,6,7,8,9
    sfh     $(OTHER + \p), $(BIAS + (\p > 0 && 1)), $(\z + \p)
    .endr
    subtract \z, \x, \z
    .irp p, 0,1,2,3,4,5,6,7,8,9
    ah      $(\x + \p), $(\x + \p), $(OTHER + \p)
    .endr
.endm

# Adds limb i of a times limb j of b to a column, or starts the column with it. `exchanged` is b
# with its halves exchanged, as the multiplier takes both operands from the same half.
.macro term column, starts, a, i, b, exchanged, j
    .if (\i ^ \j) & 1
        .set .Lb, \exchanged + \j / 2
    .else
        .set .Lb, \b + \j / 2
    .endif
    .if (\i & 1) && (\starts)
    mpyhh   $(COLUMN + \column), $(\a + \i / 2), $(.Lb)
    .elseif \i & 1
    mpyhha  $(COLUMN + \column), $(\a + \i / 2), $(.Lb)
    .elseif \starts
    mpy     $(COLUMN + \column), $(\a + \i / 2), $(.Lb)
    .else
    mpya    $(COLUMN + \column), $(\a + \i / 2), $(.Lb), $(COLUMN + \column)
    .endif
.endm

.macro exchange out, in
    shufb   $(\out), $(\in), $(\in), $(EXCHANGE_HALVES)
.endm

.macro pack out, high, low
    shufb   $(\out), $(\high), $(\low), $(LOW_HALVES)
.endm

# out = a b, from factors to a product. Any banks may coincide. `branch` and `target` name a hint.
#
# With t = 2^130, a b = (1 + t)(a0 b0 + t a1 b1) + t (a0 - a1)(b1 - b0). In this form of Karatsuba's
# identity the multiplier's accumulation does all but 19 of the additions.
.macro multiply out, a, b, branch, target
    .irp p, 0,1,2,3,4
    paired
    sfh     $(DIFFERENCE + \p), $(\a + 5 + \p), $(\a + \p)
    exchange OTHER+\p, \b+\p
    .endr
    .irp p, 0,1,2,3,4
    sfh     $(DIFFERENCE + 5 + \p), $(\b + \p), $(\b + 5 + \p)
    exchange OTHER+5+\p, \b+5+\p
    .endr

    .irp i, 0,1,2,3,4,5,6,7,8,9
    .irp j, 0,1,2,3,4,5,6,7,8,9
    term    \i+\j, (\i==0||\j==9), \a, \i, \b, OTHER, \j
    .endr
    .endr
    .irp i, 0,1,2,3,4,5,6,7,8,9
    .irp j, 0,1,2,3,4,5,6,7,8,9
    # Columns 19 to 28 go straight to where their multiple of t belongs.
    .if \i + \j < 9
    term    10+\i+\j, 0, \a+5, \i, \b+5, OTHER+5, \j
    .else
    term    20+\i+\j, (\j==9), \a+5, \i, \b+5, OTHER+5, \j
    .endif
    .endr
    .endr

    .irp k, 19,20,21,22,23,24,25,26,27,28
    a       $(COLUMN + \k), $(COLUMN + \k + 10), $(COLUMN + \k - 10)
    .endr
    .irp p, 0,1,2,3,4
    paired
    a       $(COLUMN + 10 + \p), $(COLUMN + 10 + \p), $(COLUMN + \p)
    exchange OTHER+\p, DIFFERENCE+5+\p
    .endr
    .irp k, 15,16,17,18
    a       $(COLUMN + \k), $(COLUMN + \k), $(COLUMN + \k - 10)
    .endr

    .irp i, 0,1,2,3,4,5,6,7,8,9
    .irp j, 0,1,2,3,4,5,6,7,8,9
    term    10+\i+\j, 0, DIFFERENCE, \i, DIFFERENCE+5, OTHER, \j
    .endr
    .endr
    reduce  \out, \branch, \target
.endm

# Row i of a square: a_i^2, and a_i times the doubles of the limbs above it.
.macro square_row a, i
    term    2*\i, (\i==0||\i==10||\i==19), \a, \i, \a, \a, \i
    .irp j, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19
    .if \j > \i
    term    \i+\j, (\i==0||\i==10||(\i>10&&\j==19)), \a, \i, DIFFERENCE, OTHER, \j
    .endif
    .endr
.endm

# out = a^2, limb for limb as `multiply` gives it. `a` must not come from `add_multiple`.
.macro square out, a, branch, target
    paired
    ah      $(DIFFERENCE + 5), $(\a + 5), $(\a + 5)
    lnop
    ah      $(DIFFERENCE + 6), $(\a + 6), $(\a + 6)
    lnop
    .irp p, 7,8,9,10,11,12,13,14
    ah      $(DIFFERENCE + \p % 10), $(\a + \p % 10), $(\a + \p % 10)
    exchange OTHER+(\p-2)%10, DIFFERENCE+(\p-2)%10
    .endr
    exchange OTHER+3, DIFFERENCE+3
    exchange OTHER+4, DIFFERENCE+4
    # Short rows alternate with long ones, so that no column is needed within a product's latency.
    .irp i, 10,0,11,1,12,2,13,3,14,4,15,5,16,6,17,7,18,8,19,9
    square_row \a, \i
    .endr
    reduce  \out, \branch, \target
.endm

# out = the 39 columns, as a product.
.macro reduce out, branch, target
    # An upper column folds down uncarried, a half at a time. So does the high half of column 19,
    # which keeps the carry out of the top small.
    .irp k, 38,37,36,35,34,33,32,31,30,29,19,28,27,26,25,24,23,22,21,20
    paired
    mpyhha  $(COLUMN + \k - 19), $(COLUMN + \k), $(FOLD_HIGH)
    .if \k == 19
    pack    COLUMN+19, ZERO, COLUMN+19
    .else
    shlqbyi $(COLUMN + \k), $(COLUMN + \k), 2
    .endif
    .endr
    .irp k, 15,10,5,0,16,11,6,1,17,12,7,2,18,13,8,3,14,9,4
    mpyhhau $(COLUMN + \k), $(COLUMN + \k + 20), $(FOLD_LOW)
    .if \k == 15
    .ifnb \branch
    hbrr    \branch, \target
    .endif
    .endif
    .endr

    # Four interleaved chains of carries start at limbs 0, 5, 10 and 15. Masks wait for the pairs.
    .irp k, 0,1,2,3
    .irp chain, 3,2,1,0
    rotmai  $(CARRY + \chain), $(COLUMN + 5 * \chain + \k), -13
    .endr
    .irp chain, 3,2,1,0
    a       $(COLUMN + 5 * \chain + \k + 1), $(COLUMN + 5 * \chain + \k + 1), $(CARRY + \chain)
    .endr
    .endr

    # Each chain runs into the head of the next.
    .irp chain, 3,2,1,0
    rotmai  $(CARRY + \chain), $(COLUMN + 5 * \chain + 4), -13
    .endr
    paired
    and     $(COLUMN), $(COLUMN), $(LIMB_MASK)
    pack_pair \out, 1
    and     $(COLUMN + 15), $(COLUMN + 15), $(LIMB_MASK)
    pack_pair \out, 3
    mpya    $(COLUMN), $(CARRY + 3), $(FOLD_LOW), $(COLUMN)
    pack_pair \out, 4
    and     $(COLUMN + 10), $(COLUMN + 10), $(LIMB_MASK)
    pack_pair \out, 6
    and     $(COLUMN + 5), $(COLUMN + 5), $(LIMB_MASK)
    pack_pair \out, 8
    a       $(COLUMN + 15), $(COLUMN + 15), $(CARRY + 2)
    pack_pair \out, 9
    a       $(COLUMN + 10), $(COLUMN + 10), $(CARRY + 1)
    lnop
    a       $(COLUMN + 5), $(COLUMN + 5), $(CARRY)
    lnop

    # The heads carry once more, into limbs that are then left a little out of range.
    .irp chain, 3,2,1,0
    rotmai  $(CARRY + \chain), $(COLUMN + 5 * \chain), -13
    pack_pair \out, (5*\chain/2)
    .endr
    and     $(\out + 1), $(\out + 1), $(PAIR_MASK)
    pack    CARRY+3, ZERO, CARRY+3
    and     $(\out + 3), $(\out + 3), $(PAIR_MASK)
    pack    CARRY+2, CARRY+2, ZERO
    and     $(\out + 4), $(\out + 4), $(PAIR_MASK)
    pack    CARRY+1, ZERO, CARRY+1
    and     $(\out + 6), $(\out + 6), $(PAIR_MASK)
    pack    CARRY, CARRY, ZERO
    .irp p, 0,2,5,7,8,9
    and     $(\out + \p), $(\out + \p), $(PAIR_MASK)
    .endr
    .irp chain, 0,2,1,3
    ah      $(\out + (5 * \chain + 1) / 2), $(\out + (5 * \chain + 1) / 2), $(CARRY + \chain)
    .endr
.endm

.macro pack_pair out, p
    pack    \out+\p, COLUMN+2*\p+1, COLUMN+2*\p
.endm

# out = base + 121666 e - 32p, from a product and a difference to a factor. In lanes that
# `set_field_constants` left out, out = base. `out` may be `base`.
#
# The columns are scaled by 8, so that a word's high half is its carry.
.macro add_multiple out, base, e
    mpyhh   $(COLUMN), $(\e + 9), $(A24_TOP)
    .irp k, 19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1
    mpy     $(COLUMN + \k), $(\e + \k / 2), $(A24_LOW + (\k & 1))
    .if \k == 10
    shli    $(COLUMN), $(COLUMN), 3
    .endif
    .endr
    mpya    $(COLUMN), $(\e), $(A24_LOW), $(COLUMN)
    .irp k, 19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1
    mpyhha  $(COLUMN + \k), $(\e + (\k - 1) / 2), $(A24_HIGH - (\k & 1))
    .endr
    mpyhha  $(COLUMN), $(COLUMN + 19), $(FOLD_HIGH)

    .irp p, 9,8,7,6,5,4,3,2,1,0
    paired
    sfh     $(\out + \p), $(A24_BIAS + (\p > 0 && 1)), $(\base + \p)
    pack_pair OTHER, \p
    .endr
    .irp p, 9,8,7,6,5,4,3,2,1
    rothmi  $(OTHER + \p), $(OTHER + \p), -3
    shufb   $(DIFFERENCE + \p), $(COLUMN + 2 * \p), $(COLUMN + 2 * \p - 1), $(HIGH_HALVES)
    .endr
    rothmi  $(OTHER), $(OTHER), -3
    shufb   $(DIFFERENCE), $(COLUMN), $(ZERO), $(HIGH_HALVES)
    .irp part, OTHER, DIFFERENCE
    .irp p, 9,8,7,6,5,4,3,2,1,0
    ah      $(\out + \p), $(\out + \p), $(\part + \p)
    .endr
    .endr
.endm
