# The steps that add products to 40 open columns, and that carry them into a block of limbs.
#
# Column quadword k is in sum + k, for k from 1 to 10. The routines named `guarded` also keep k = 0,
# the four columns below. Each cycle is a pair of instructions: the even pipe does the arithmetic,
# and the odd pipe prepares what comes next.
#
# So a step that multiplies finds its own operands loaded, and its arguments are for the next such
# step: FIRST and SECOND are the addresses of LEFT and RIGHT, and THIRD is 1 to double the rows.

.macro routine name
    .global \name
    paired
\name:
    .set slot, 0
.endm

# Slots 0 to 5 of the odd pipe. The two hbrp are those of `hinted_target`.
.macro lead
    .if slot == 0 || slot == 2
    hbrp
    .elseif slot == 1
    rotqbyi $(FIRST), $(STEP), 4
    .elseif slot == 3
    rotqbyi $(SECOND), $(STEP), 8
    .elseif slot == 4
    rotqbyi $(THIRD), $(STEP), 12
    .else
    lqd     $(STEP), 0($(CURSOR))
    .endif
.endm

.macro leave name, odd:vararg
    ai      $(CURSOR), $(CURSOR), 16
    .ifnb \odd
    \odd
    .endif
\name\()_end:
    bi      $(STEP)
.endm

# Jobs 0 to 42 load the next operands, and spread their first limbs.
.macro load_ahead name, job
    .set nth, (\job - 12) / 2
    .if \job == 0
    rotqbyi $(DOUBLING), $(THIRD), 0
    .elseif \job <= 10
    lqd     $(RIGHT + \job - 1), 16 * (\job - 1)($(SECOND))
    .elseif \job == 11
    hbr     \name\()_end, $(STEP)
    .elseif \job > 42
    lnop
    .elseif \job % 2 == 0
    lqd     $(LEFT + nth), 16 * nth($(FIRST))
    .elseif nth < 10
    shufb   $(ROW + nth), $(RIGHT + nth), $(RIGHT + nth), $(SPLAT)
    .else
    shlqbi  $(ROW + nth - 10), $(ROW + nth - 10), $(DOUBLING)
    .endif
.endm

# Begins a number, with `carry` in its lowest column.
.macro start_at name, carry
    routine \name
    ai      $(LAST_HIGH), $(BIAS), \carry
    lead
    il      $(LAST_CARRY), -4096
    .rept 48
    .set slot, slot + 1
    .if slot < 6
    lead
    .else
    load_ahead \name, (slot - 6)
    .endif
    .endr
    leave   \name
.endm

# ---- Products ----
#
# Limb `lane` of RIGHT + i meets the quadword LEFT + t, shifted up by `lane`, in column quadword
# k = t + i - `offset`.

    .equ BAND, 0                    # 20 rows across all the columns
    .equ RISING, 1                  # the low half of a block times a block
    .equ FALLING, 2                 # the high half

# Jobs 0 to 24 prepare the rows and the window for the next lane.
.macro prepare_lane job
    .set bank, (lane + 1) % 2
    .set shifted, first_t + \job - 10
    .if \job < 5 || (\job < 10 && shape != BAND)
    shufb   $(ROW + 10 * bank + \job), $(RIGHT + \job), $(RIGHT + \job), $(SPLAT + lane + 1)
    .elseif \job < 10
    shlqbi  $(ROW + 10 * bank + \job - 5), $(ROW + 10 * bank + \job - 5), $(DOUBLING)
    .elseif shifted > last_t
    lnop
    .elseif shape == RISING && shifted == first_t
    shufb   $(WINDOW + 16 * bank + shifted), $(ZERO), $(LEFT + shifted), $(SHIFT + lane)
    .elseif shape == FALLING && shifted == last_t
    shufb   $(WINDOW + 16 * bank + shifted), $(LEFT + shifted - 1), $(ZERO), $(SHIFT + lane)
    .else
    shufb   $(WINDOW + 16 * bank + shifted), $(LEFT + shifted - 1), $(LEFT + shifted), $(SHIFT + lane)
    .endif
.endm

# A product takes seven cycles, so a triangle's short rows go between its long ones, into SPARE.
.macro one_product i
    .set limbs, WINDOW + 16 * (lane % 2) + t
    .if lane == 0
    .set limbs, LEFT + t
    .endif
    .set row, ROW + 10 * (lane % 2) + \i
    .if (shape == RISING && \i >= 5) || (shape == FALLING && \i < 5)
    .if spares >> k & 1
    mpya    $(SPARE + k % 6), $(limbs), $(row), $(SPARE + k % 6)
    .else
    mpy     $(SPARE + k % 6), $(limbs), $(row)
    .set spares, spares | 1 << k
    .endif
    .else
    mpya    $(sum + k), $(limbs), $(row), $(sum + k)
    .endif
.endm

.macro products name, kind, first_k, offset, top, order:vararg
    routine \name
    .set shape, \kind
    .set first_t, \first_k + (shape != RISING && 1)
    .set last_t, \top
    .set spares, 0
    .irp each_lane, 0, 1, 2, 3
    .set lane, \each_lane
    .irp i, \order
    .set k, \first_k
    .rept 11 - \first_k
    .set t, k - \i + \offset
    # Unshifted, the last quadword of a falling triangle is zero.
    .if t >= first_t && t <= last_t - (shape == FALLING && lane == 0)
    one_product \i
    .if lane == 3
    load_ahead \name, slot
    .elseif lane > 0
    prepare_lane slot
    .elseif slot >= 6
    prepare_lane (slot - 6)
    .else
    lead
    .endif
    .set slot, slot + 1
    .endif
    .set k, k + 1
    .endr
    .endr
    .set slot, 0
    .endr
    .irp k, 0,1,2,3,4,5,6,7,8,9,10
    .if spares >> \k & 1
    a       $(sum + \k), $(sum + \k), $(SPARE + \k % 6)
    lnop
    .endif
    .endr
    leave   \name
.endm

# ---- Carries ----

    .equ ABOVE, WINDOW              # 11: what a column passes on
    .equ LIMB, WINDOW + 16          # 11
    .equ BELOW, ROW + 9             # 1 to 10: what it gets

.macro for_columns first_k, action, name
    .set k, \first_k
    .rept 11 - \first_k
    \action \first_k, \name
    .set k, k + 1
    .set slot, slot + 1
    .endr
.endm

.macro lead_and_hint name
    .if slot < 6
    lead
    .elseif slot == 11
    hbr     \name\()_end, $(STEP)
    .else
    lnop
    .endif
.endm

# `into` + k = the lanes of `from` + k, moved up by one, with `last` below them all.
.macro move_up into, from, last, first_k
    .if k == \first_k
    shufb   $(\into + k), $(\last), $(\from + k), $(SHIFT)
    .else
    shufb   $(\into + k), $(\from + k - 1), $(\from + k), $(SHIFT)
    .endif
.endm

.macro split_sum first_k, name
    rotmai  $(ABOVE + k), $(sum + k), -13
    lead_and_hint \name
.endm

.macro add_to_high first_k, name
    a       $(HIGH + k), $(HIGH + k), $(ABOVE + k)
    lead_and_hint \name
.endm

.macro mask_sum first_k, name
    and     $(sum + k), $(sum + k), $(LIMB_MASK)
    move_up LIMB, HIGH, LAST_HIGH, \first_k
.endm

.macro add_high first_k, name
    a       $(LIMB + k), $(LIMB + k), $(sum + k)
    rotqbyi $(HIGH + k), $(BIAS), 0
.endm

.macro split_limb first_k, name
    rotmai  $(ABOVE + k), $(LIMB + k), -13
    fsmbi   $(sum + k), 0
.endm

.macro mask_limb first_k, name
    .if k > 0
    and     $(LIMB + k), $(LIMB + k), $(LIMB_MASK)
    move_up BELOW, ABOVE, LAST_CARRY, \first_k
    .endif
.endm

.macro add_carry first_k, name
    a       $(LIMB + k), $(LIMB + k), $(BELOW + k)
    .if k >= 3
    stqd    $(LIMB + k - 2), 16 * (k - 3)($(FIRST))
    .else
    lnop
    .endif
.endm

# Leaves 13 bits in each sum, to make room for more products.
.macro fold_columns name, first_k
    routine \name
    for_columns \first_k, split_sum, \name
    for_columns \first_k, add_to_high, \name
    for_columns \first_k, mask_sum, \name
.endm

.macro fold_only name, first_k
    fold_columns \name, \first_k
    leave   \name
.endm

# Carries twice, stores the block at FIRST, and clears the columns. BIAS makes the second round
# take the nearest multiple of 2^13, so a limb is at most 2^12 and a small carry in magnitude.
# If it `keeps`, the last four columns become the guard columns, as they were before.
.macro carry_out name, first_k, keeps
    fold_columns \name, \first_k
    ori     $(LAST_HIGH), $(HIGH + 10), 0
    lnop
    .if \keeps
    ori     $(sum), $(sum + 10), 0
    rotqbyi $(HIGH), $(HIGH + 10), 0
    .endif
    for_columns \first_k, add_high
    for_columns \first_k, split_limb
    for_columns \first_k, mask_limb
    for_columns 1, add_carry
    ori     $(LAST_CARRY), $(ABOVE + 10), 0
    stqd    $(LIMB + 9), 16 * 8($(FIRST))
    leave   \name, stqd $(LIMB + 10), 16 * 9($(FIRST))
.endm

    .text
    start_at  start, 0
    start_at  start_at_two, 2
    products  band, BAND, 1, 5, 15, 0,1,2,3,4
    products  band_guarded, BAND, 0, 5, 15, 0,1,2,3,4
    products  rising, RISING, 1, 0, 10, 9,0,8,1,7,2,6,3,5,4
    products  falling, FALLING, 1, 10, 11, 0,9,1,8,2,7,3,6,4,5
    products  falling_guarded, FALLING, 0, 10, 11, 0,9,1,8,2,7,3,6,4,5
    fold_only fold, 1
    fold_only fold_guarded, 0
    carry_out carry, 1, 0
    carry_out carry_keeping, 1, 1
    carry_out carry_guarded, 0, 0
